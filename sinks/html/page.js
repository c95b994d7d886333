"use strict";
// The page is written document by document, so the filters are built from what it holds.
// Documents' text only ever passes through textContent and dataset.
document.addEventListener("DOMContentLoaded", () => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
  const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
  const chosen = (id) => new Set(all(":checked", byId(id)).map((box) => box.value));

  function addChoices(id, labels) {
    const counts = new Map();
    for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
    for (const [label, n] of [...counts].sort((a, b) => b[1] - a[1])) {
      const choice = document.createElement("label");
      const box = Object.assign(document.createElement("input"), { type: "checkbox", value: label });
      choice.append(box, label, Object.assign(document.createElement("small"), { textContent: n }));
      if (id === "entities") choice.dataset.type = label;
      byId(id).append(choice);
    }
    byId(id).hidden = counts.size === 0;
  }

  function filter() {
    const events = chosen("events"), relations = chosen("relations"), entities = chosen("entities");
    const name = fold(byId("search").value), counted = byId("counted").checked;
    const byType = events.size + relations.size > 0;
    for (const fact of all(".fact")) {
      const isEvent = fact.matches(".event"), names = all(".name", fact);
      fact.hidden =
        (byType && !(isEvent ? events : relations).has(fact.dataset.label)) ||
        (counted && (isEvent ? !fact.matches(".counted") : !byType)) ||
        (entities.size > 0 && !names.some((n) => entities.has(n.dataset.type))) ||
        (name !== "" && !names.some((n) => fold(n.textContent).includes(name)));
    }
    for (const mark of all("mark[data-type]")) {
      mark.classList.toggle("off", entities.size > 0 && !entities.has(mark.dataset.type));
    }
    const byFact = byType || counted || name !== "";
    const evidence = byFact ? ".fact:not([hidden])" : entities.size > 0 ? "mark[data-type]:not(.off)" : null;
    for (const part of all("article, section")) {
      part.hidden = evidence !== null && !part.querySelector(evidence) && !part.matches("section:has(.heading)");
    }
    byId("summary").textContent = [["article", "document"], [".event", "event"], [".relation", "relation"]]
      .map(([selector, noun]) => count(all(`${selector}:not([hidden])`).length, noun))
      .join(", ");
  }

  function light(event) {
    for (const mark of all("mark.lit")) mark.classList.remove("lit");
    const fact = event.target.closest?.(".fact");
    if (!fact) return;
    const marks = all(".name", fact).map((name) => `[data-mention="${Number(name.dataset.refers)}"]`);
    marks.push(`[data-trigger="${Number(fact.dataset.of)}"]`);
    for (const mark of all(marks.join(), fact.closest("section"))) mark.classList.add("lit");
  }

  addChoices("events", all(".event").map((fact) => fact.dataset.label));
  addChoices("relations", all(".relation").map((fact) => fact.dataset.label));
  addChoices("entities", all("mark[data-type]").map((mark) => mark.dataset.type));
  const form = byId("filters");
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("reset", () => setTimeout(filter));
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("mouseover", light);
  document.addEventListener("focusin", light);
  filter();
});
