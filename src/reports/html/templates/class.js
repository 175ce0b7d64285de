"use strict";
const [search, show, count, more] = ["search", "show", "count", "more"].map((id) => document.getElementById(id));
const table = document.querySelector(".roster");
const headings = [...table.tHead.rows[0].cells];
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...table.tBodies[0].rows].map((row) => ({
  row,
  name: row.cells[0].textContent,
  text: fold([0, 2, 3].map((column) => row.cells[column].textContent).join(" ")),
  tags: row.dataset.tags.split(" "),
}));
const collator = new Intl.Collator(undefined, { numeric: true });
const byName = (a, b) => collator.compare(a.name, b.name);

// Laying out thousands of rows takes a browser a second, so the rest wait for a click.
let most = Number(more.dataset.most);

function filter() {
  const words = fold(search.value).split(/\s+/);
  let found = 0;
  for (const { row, text, tags } of students) {
    const wanted = (!show.value || tags.includes(show.value)) && words.every((word) => text.includes(word));
    found += wanted;
    row.hidden = !wanted || found > most;
  }
  count.value = found === students.length ? "" : `${found} of ${students.length}`;
  more.hidden = found <= most;
  more.textContent = `Show all ${found}`;
}

function showAll() {
  most = Infinity;
  filter();
}

function sort(heading, order) {
  headings.forEach((each) => each.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", order);
  const sign = order === "ascending" ? 1 : -1;
  const key = (student) => Number(student.row.cells[heading.cellIndex].dataset.key);
  const compare = heading.cellIndex === 0 ? byName : (a, b) => key(a) - key(b);
  students.sort((a, b) => sign * compare(a, b) || byName(a, b));
  const body = table.tBodies[0];
  body.replaceChildren();
  students.forEach(({ row }) => body.append(row));
  filter();
}

for (const heading of headings) {
  heading.querySelector("button")?.addEventListener("click", () => {
    const reversed = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
    sort(heading, reversed ?? heading.dataset.first ?? "ascending");
  });
}
for (const link of document.querySelectorAll("[data-show]")) {
  link.addEventListener("click", () => {
    [search.value, show.value] = ["", link.dataset.show];
    filter();
  });
}
for (const control of [search, show]) {
  control.hidden = false;
  control.addEventListener("input", filter);
}
more.addEventListener("click", showAll);
addEventListener("beforeprint", showAll);
// Coming back from a student's page, the browser refills the controls after this script has run.
addEventListener("pageshow", () => setTimeout(filter));
sort(headings[0], "ascending");
