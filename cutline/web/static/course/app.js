// The course on the app's Learn page. Its place is the page's query.

import { openAddress } from "../shared/streamlit.js";
import { Course } from "./course.js";
import { queryText } from "./place.js";

/** The course as it was left, for a return from another page. @type {Course | undefined} */
let left;

const queryNow = () => Object.fromEntries(new URLSearchParams(location.search));

/** With what the app itself keeps in the address. @param {Record<string, string>} query @param {string} [lang] */
function searchFor(query, lang = queryNow().lang) {
  const { data } = queryNow();
  return `?${queryText({ ...query, ...(data && { data }), ...(lang && { lang }) })}`;
}

export class Panel {
  /** @param {any} plotly @param {HTMLElement} root */
  constructor(plotly, root) {
    const path = location.pathname;
    const isHere = () => root.isConnected && location.pathname === path;
    this.course = new Course(plotly, root, (query, isNewPage) => isHere() && this.write(query, isNewPage));
    this.follow = () => {
      if (!isHere() || this.isWriting) return;
      // The navigation's own link names no lesson, and must not drop a table that was typed.
      const asked = queryNow();
      this.course.open(this.course.content, asked.lesson ? asked : { ...this.course.place.carried(), ...asked });
    };
    // The frame's link to the other language lags behind the sliders, by a pause and a trip to the server.
    this.renewLanguageLink = (/** @type {Event} */ { target }) => {
      const link = /** @type {Element} */ (target).closest("a");
      if (link?.lang && isHere()) link.search = searchFor(this.course.place.query(), link.lang);
    };
    addEventListener("popstate", this.follow);
    addEventListener("click", this.renewLanguageLink, true);
  }

  /** @param {import("./course.js").Content} content */
  update(content) {
    // Streamlit also calls this for a change of theme. The course hears of Back by itself.
    if (this.course.speaks(content)) return this.course.live?.refresh();
    if (this.course.place) return this.course.open(content, this.course.place.query());
    const asked = queryNow();
    const before = left?.place;
    // A link to a lesson is read as it stands, but for a table that was typed and would otherwise be lost.
    let kept = {};
    if (before) kept = asked.lesson ? before.carried() : before.query();
    left = this.course;
    this.course.open(content, { ...kept, ...asked });
    if (Object.keys(kept).length) this.course.settle();
  }

  /** @param {Record<string, string>} query @param {boolean} isNewPage */
  write(query, isNewPage) {
    const search = searchFor(query);
    if (search === location.search) return;
    // Streamlit is told, so that the link to the other language stays up to date.
    this.isWriting = true;
    openAddress(search, isNewPage);
    this.isWriting = false;
  }

  destroy() {
    removeEventListener("popstate", this.follow);
    removeEventListener("click", this.renewLanguageLink, true);
    this.course.destroy();
  }
}
