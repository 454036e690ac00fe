"use strict";
// Corpus text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const PAGE = 50; // errors
const CONTEXT = 12; // tokens on each side of a mention
const NEIGHBOURS = 4; // mentions on each side of the anaphor in its entity

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const space = (doc, token) => (doc.spaces[token] === "1" ? " " : "");

function text(doc, [start, end]) {
  const words = doc.words.slice(start, end);
  return words.map((word, i) => (i ? space(doc, start + i - 1) : "") + word).join("");
}

function passage(doc, error, start, end) {
  const bounds = [start, end, ...error.anaphor, ...error.antecedent];
  const cuts = [...new Set(bounds)].filter((i) => start <= i && i <= end).sort((a, b) => a - b);
  return cuts.slice(1).flatMap((to, i) => {
    const roles = ["antecedent", "anaphor"].filter(
      (role) => error[role][0] <= cuts[i] && to <= error[role][1],
    );
    const words = text(doc, [cuts[i], to]);
    return [roles.length ? element("mark", roles.join(" "), words) : words, space(doc, to - 1)];
  });
}

function context(doc, error, width) {
  const [first, second] = [error.antecedent, error.anaphor]
    .map(([start, end]) => [Math.max(0, start - width), Math.min(doc.words.length, end + width)])
    .sort((a, b) => a[0] - b[0]);
  const end = Math.max(first[1], second[1]);
  const gap = second[0] - first[1];
  const parts =
    gap > CONTEXT
      ? [
          ...passage(doc, error, ...first),
          element("span", "note", ` [… ${gap} tokens …] `),
          ...passage(doc, error, ...second),
        ]
      : passage(doc, error, first[0], end);
  return [first[0] ? "… " : "", ...parts, end < doc.words.length ? " …" : ""];
}

function entity(doc, clusters, error) {
  const same = (a, b) => a[0] === b[0] && a[1] === b[1];
  const isAnaphor = (mention) => same(mention, error.anaphor);
  const cluster = clusters.find((mentions) => mentions.some(isAnaphor));
  if (!cluster) return [element("span", "note", "the anaphor is in no entity")];
  const at = cluster.findIndex(isAnaphor);
  const from = Math.max(0, at - NEIGHBOURS);
  const shown = cluster.slice(from, at + NEIGHBOURS + 1).flatMap((mention, i) => {
    const role = ["anaphor", "antecedent"].find((name) => same(mention, error[name]));
    const words = text(doc, mention);
    return [i ? " · " : "", role ? element("mark", role, words) : element("bdi", "", words)];
  });
  const hidden = cluster.length > shown.length / 2 ? ` (of ${cluster.length} mentions)` : "";
  return [...shown, element("span", "note", hidden)];
}

function card(error) {
  const doc = data.documents[error.document];
  let width = CONTEXT;
  const quote = element("p", "context", ...context(doc, error, width));
  quote.dir = "auto";
  const wider = element("button", "", "More context");
  wider.addEventListener("click", () => {
    width *= 3;
    quote.replaceChildren(...context(doc, error, width));
  });
  const makers = error.systems.map((system) => data.systems[system]).join(" and ");
  const about = element(
    "div",
    "about",
    element("strong", "", `${error.side === "recall" ? "Recall" : "Precision"}: ${error.link_class}`),
    element("span", "", data.systems.length > 1 ? `by ${makers}` : ""),
    element("span", "", `${doc.name}, token ${error.anaphor[0] + 1}`),
    wider,
  );
  const entities = [doc.key, ...doc.responses].flatMap((clusters, i) => [
    element("dt", "", i ? data.systems[i - 1] : "Key"),
    element("dd", "", ...entity(doc, clusters, error)),
  ]);
  return element("li", "", about, quote, element("dl", "", ...entities));
}

function madeBy(error, choice) {
  if (choice === "all") return error.systems.length === data.systems.length;
  const [how, system] = choice.split(" ");
  return error.systems.includes(Number(system)) && (how === "by" || error.systems.length === 1);
}

function selected() {
  const [side, linkClass, system, doc] = ["side", "class", "system", "document"].map(
    (id) => byId(id).value,
  );
  const fold = (words) => words.normalize().toLowerCase();
  const search = fold(byId("search").value.trim());
  const found = (error, role) => fold(text(data.documents[error.document], error[role])).includes(search);
  return data.errors.filter(
    (error) =>
      (!side || error.side === side) &&
      (!linkClass || error.link_class === linkClass) &&
      (!system || madeBy(error, system)) &&
      (!doc || error.document === Number(doc)) &&
      (!search || found(error, "anaphor") || found(error, "antecedent")),
  );
}

let errors = [];

function showMore() {
  const list = byId("errors");
  list.append(...errors.slice(list.children.length, list.children.length + PAGE).map(card));
  byId("more").hidden = list.children.length === errors.length;
}

function refresh() {
  errors = selected();
  byId("count").textContent = `${errors.length} ${errors.length === 1 ? "error" : "errors"}`;
  byId("errors").replaceChildren();
  showMore();
}

byId("filters").addEventListener("input", refresh);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", showMore);
// A browser may restore the filters when the page is opened again.
window.addEventListener("pageshow", refresh);
refresh();
