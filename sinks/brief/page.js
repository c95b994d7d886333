// The filters and the table. Documents' text only ever passes through textContent and dataset.
document.addEventListener("DOMContentLoaded", () => {
  const form = byId("filters"), table = byId("list");
  // wordsOf puts a space before every word, so that a search finds the starts of words, with or without accents.
  const wordsOf = (text) => " " + text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim();
  const incidents = [...table.tBodies].map((body) => {
    const data = body.dataset;
    return {
      ...data, body, passing: body.matches(".passing"), killed: +data.killed, injured: +data.injured, reports: +data.reports,
      spot: data.lat && `${data.lat} ${data.lon}`, x: 10 * data.lon, y: -10 * data.lat,
    };
  });
  if (incidents.length === 0) return;
  for (const id of ["filters", "totals", "charts"]) byId(id).hidden = false;
  form.passing.defaultChecked = incidents.every((incident) => incident.passing);

  for (const country of [...new Set(incidents.map((incident) => incident.country))].filter(Boolean).sort()) form.country.add(new Option(country));
  const chips = [...new Set(incidents.map((incident) => incident.type))].map((type) => {
    const chip = Object.assign(document.createElement("label"), { className: "chip" });
    const box = Object.assign(document.createElement("input"), { type: "checkbox", value: type });
    const tally = document.createElement("small");
    chip.append(box, type, tally);
    byId("types").append(chip);
    return { type, chip, box, tally };
  });

  let spot = "";
  function chooseSpot(chosen, name) {
    spot = chosen === spot ? "" : chosen;
    byId("spot").querySelector("b").textContent = name;
    update({ keepMap: true });
  }
  const map = newMap(chooseSpot);
  byId("spot").querySelector("button").onclick = () => { chooseSpot(spot, ""); table.focus({ preventScroll: true }); };

  function chooseDays(from, to) {
    [form.from.value, form.to.value] = form.from.value === from && form.to.value === to ? ["", ""] : [from, to];
    update();
    byId("bars").querySelector(":enabled")?.focus();
  }

  function update({ keepMap } = {}) {
    const words = wordsOf(form.search.value).split(" ").filter(Boolean), from = form.from.value, to = form.to.value;
    const types = chips.filter(({ box }) => box.checked).map(({ type }) => type);
    const firstDay = (incident) => (incident.day + "-01-01").slice(0, 10);
    const passing = incidents.filter((incident) =>
      (form.passing.checked || !incident.passing) && [incident.country, ""].includes(form.country.value) &&
      (!from && !to || incident.day && firstDay(incident) >= from && firstDay(incident) <= (to || "9")) &&
      words.every((word) => (incident.words ??= wordsOf(`${incident.type} ${incident.body.textContent}`)).includes(" " + word)));
    const ofType = (incident) => types.length === 0 || types.includes(incident.type);
    const atSpot = (incident) => !spot || incident.spot === spot;
    const shown = new Set(passing.filter(ofType).filter(atSpot)), list = [...shown];

    for (const incident of incidents) incident.body.hidden = !shown.has(incident);
    const byType = Map.groupBy(passing.filter(atSpot), (incident) => incident.type);
    for (const { type, chip, box, tally } of chips) {
      tally.textContent = number(byType.get(type)?.length ?? 0);
      chip.hidden = !byType.has(type) && !box.checked;
    }
    byId("total-incidents").textContent = number(list.length);
    byId("incidents-word").textContent = list.length === 1 ? "incident" : "incidents";
    byId("total-killed").textContent = number(sum(list, "killed"));
    byId("total-injured").textContent = number(sum(list, "injured"));
    byId("nothing").hidden = list.length > 0;
    byId("spot").hidden = !spot;
    if (!keepMap) map.draw(passing.filter(ofType));
    map.mark(spot);
    drawTimeline(list, chooseDays);
  }
  form.oninput = () => update();
  form.onsubmit = (event) => event.preventDefault();
  form.onreset = () => { spot = ""; setTimeout(update); }; // the fields change after the event
  addEventListener("pageshow", () => update());

  function sortBy(heading) {
    const field = heading.dataset.sort, firstWay = ["type", "where"].includes(field) ? "ascending" : "descending";
    const way = heading.ariaSort ? { ascending: "descending", descending: "ascending" }[heading.ariaSort] : firstWay;
    for (const other of table.tHead.rows[0].cells) other.ariaSort = other === heading ? way : null;
    const order = (a, b) => (typeof a === "number" ? a - b : a.localeCompare(b)) * (way === "ascending" ? 1 : -1);
    for (const incident of incidents.toSorted((a, b) => order(a[field], b[field]))) table.append(incident.body);
  }
  table.onclick = ({ target }) => {
    const button = target.closest(".row")?.querySelector(".open");
    if (target.closest("th")) sortBy(target.closest("th"));
    else if (button && (button.contains(target) || getSelection().isCollapsed)) button.ariaExpanded = button.ariaExpanded !== "true";
  };
});
