// The table of cases that a teacher edits. Nothing is sent until it is applied, so rows stay put while typing.

/**
 * @param {HTMLFormElement} form
 * @param {(cases: string) => void} apply Gets the table as the URL holds it, or "" for the lesson's own.
 */
export function mountCaseTable(form, apply) {
  const list = form.querySelector("ol");
  const warning = form.querySelector('[role="alert"]');
  const add = form.querySelector('[data-edit="add"]');
  const original = list.innerHTML;
  const firstRow = list.firstElementChild.outerHTML;
  const limitRows = () => add.setAttribute("aria-disabled", String(list.children.length >= Number(form.dataset.most)));
  limitRows();

  add.addEventListener("click", () => {
    if (add.getAttribute("aria-disabled") === "true") return;
    list.insertAdjacentHTML("beforeend", firstRow);
    const input = list.lastElementChild.querySelector("input");
    input.value = "";
    input.focus();
    limitRows();
  });
  list.addEventListener("click", (event) => {
    if (!(event.target instanceof Element && event.target.matches('[data-edit="remove"]'))) return;
    const row = event.target.closest("li");
    (row.nextElementSibling?.querySelector("button") ?? add).focus();
    row.remove();
    limitRows();
  });
  form.addEventListener("reset", () => {
    list.innerHTML = original;
    warning.hidden = true;
    limitRows();
    apply("");
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const rows = [...list.children].map((row) => row.querySelector("select").value + row.querySelector("input").value);
    const hasBothClasses = new Set(rows.map((row) => row[0])).size === 2;
    warning.textContent = form.dataset.oneClass;
    warning.hidden = hasBothClasses;
    if (hasBothClasses) apply(rows.join());
  });
}
