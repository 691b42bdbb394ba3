// A place in the course, and its address. What an address gets wrong is said, and then takes its default.

import { parseTyped } from "../shared/format.js";
import { readCases, WORKED_EXAMPLE } from "./cases.js";
import { LESSON_KEYS, LESSONS } from "./lessons/list.js";
import { least } from "./numbers.js";

/** @typedef {import("./markup.js").Translate} Translate */

/** Up to 24 characters, with single spaces between words. */
export const SEED = /^(?=.{1,24}$)\S+( \S+)*$/u;
const FIRST_SEED = "1";
const VIEWS = ["lesson", "exercises", "worksheet", "key"];

export class Place {
  /** @param {URLSearchParams} query @param {Translate} t */
  constructor(query, t) {
    /** @type {string[]} */
    this.warnings = [];
    /** @param {string} name @param {(text: string) => boolean} isUsable @param {string} instead */
    const read = (name, isUsable, instead) => {
      const text = query.get(name);
      if (text && isUsable(text)) return text;
      if (text) this.warnings.push(t("course.bad_value", { name, text, instead }));
      return instead;
    };
    const isLesson = (/** @type {string} */ key) => LESSON_KEYS.includes(key);
    this.key = read("lesson", isLesson, LESSON_KEYS[0]);
    this.lesson = LESSONS[this.key];
    this.view = read("view", (text) => VIEWS.includes(text), VIEWS[0]);
    this.seed = read("seed", (text) => SEED.test(text), FIRST_SEED);
    const listed = read("lessons", (text) => text === "all" || text.split(",").every(isLesson), this.key);
    /** The lessons on a worksheet or a key. */
    this.chosen = LESSON_KEYS.filter((key) => listed === "all" || listed.split(",").includes(key));

    this.cases = query.get("cases") || WORKED_EXAMPLE;
    const { curve, fault } = readCases(this.cases, t);
    this.hasBadCases = Boolean(fault && this.lesson.hasCaseTable);
    if (this.hasBadCases) this.warnings.push(t("lesson.table.bad_link", { fault }));

    /** @type {import("./lessons/parts.js").Setting} */
    this.setting = { t, say: (name, values) => t(`lesson.${this.key}.${name}`, values), cases: curve };
    this.sliders = this.lesson.sliders(this.setting);
    /** @type {import("./lessons/parts.js").Position} */
    this.position = {};
    for (const [name, { stops, start }] of Object.entries(this.sliders)) {
      const isInRange = (/** @type {string} */ text) =>
        parseTyped(text) >= stops[0] && parseTyped(text) <= stops.at(-1);
      const wanted = parseTyped(read(name, isInRange, String(start)));
      this.position[name] = least(stops, (stop) => Math.abs(stop - wanted));
    }
  }

  get isOnPaper() {
    return this.view === "worksheet" || this.view === "key";
  }

  /** What outlasts a visit to another lesson. @returns {Record<string, string>} */
  carried() {
    return {
      ...(this.cases !== WORKED_EXAMPLE && { cases: this.cases }),
      ...(this.seed !== FIRST_SEED && { seed: this.seed }),
    };
  }

  /** Defaults are left out. @returns {Record<string, string>} */
  query() {
    const moved = Object.entries(this.position).filter(([name, value]) => value !== this.sliders[name].start);
    return {
      lesson: this.key,
      ...Object.fromEntries(moved.map(([name, value]) => [name, String(value)])),
      ...this.carried(),
      ...(this.view !== VIEWS[0] && { view: this.view }),
      ...(this.isOnPaper && this.chosen.join() !== this.key && { lessons: this.chosen.join() }),
    };
  }
}

/** Commas stay as they are, so that an address can be read and edited. @param {Record<string, string>} query */
export function queryText(query) {
  return String(new URLSearchParams(query)).replaceAll("%2C", ",");
}
