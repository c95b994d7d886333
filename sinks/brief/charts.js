// The map and the timeline. Each draws the incidents that it is given, and reports what the reader chooses.
const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");
const counted = (n, thing) => `${number(n)} ${thing}${n === 1 ? "" : "s"}`;
const sum = (incidents, field) => incidents.reduce((total, incident) => total + incident[field], 0);
const extent = (values) => values.reduce(([least, most], v) => [v < least ? v : least, v > most ? v : most], [values[0], values[0]]);
const caption = (label, incidents) => `${label}: ${counted(incidents.length, "incident")}, ${number(sum(incidents, "killed"))} killed`;

// roam makes a chart's marks one stop of the Tab key, with the arrow keys between them.
function roam(within, marks) {
  marks.forEach((mark, i) => mark.setAttribute("tabindex", i === 0 ? 0 : -1));
  within.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    marks.at((marks.indexOf(event.target) + step) % marks.length).focus();
  };
}

// The map's units are tenths of a degree, east and south.
function newMap(choose) {
  const svg = byId("map");
  const view = { x: 0, y: 0, width: 3720 };
  const narrowest = 40, widest = 4400;
  let dots = [];
  const shape = () => (svg.clientHeight / svg.clientWidth) || 0.4;

  function show(width = view.width) {
    view.width = Math.min(Math.max(width, narrowest), widest);
    const height = view.width * shape();
    svg.setAttribute("viewBox", [view.x - view.width / 2, view.y - height / 2, view.width, height].join(" "));
    for (const dot of dots) dot.circle.setAttribute("r", dot.pixels * view.width / (svg.clientWidth || 700));
  }
  byId("closer").onclick = () => show(view.width / 2);
  byId("farther").onclick = () => show(view.width * 2);
  addEventListener("resize", () => show());
  svg.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    view.x -= event.movementX * view.width / svg.clientWidth;
    view.y -= event.movementY * view.width / svg.clientWidth;
    show();
  };

  function dotOf([spot, here]) {
    const circle = document.createElementNS(svg.namespaceURI, "circle");
    const killed = sum(here, "killed"), [{ x, y, area: name, precision }] = here;
    for (const [attribute, value] of Object.entries({ cx: x, cy: y, role: "button" })) circle.setAttribute(attribute, value);
    circle.classList.toggle("deadly", killed > 0);
    circle.classList.toggle("vague", precision !== "town");
    circle.appendChild(document.createElementNS(svg.namespaceURI, "title")).textContent = caption(name, here);
    circle.onclick = () => choose(spot, name);
    circle.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(spot, name);
    };
    circle.onfocus = () => {
      if (Math.abs(x - view.x) > view.width / 2 || Math.abs(y - view.y) > view.width * shape() / 2) show(Object.assign(view, { x, y }).width);
    };
    return { spot, circle, x, y, pixels: 4 + Math.min(4 * Math.log10(1 + killed) ** 1.3, 16) };
  }

  return {
    draw(incidents) {
      const placed = incidents.filter((incident) => incident.spot);
      dots = [...Map.groupBy(placed, (incident) => incident.spot)].map(dotOf).sort((a, b) => b.pixels - a.pixels);
      byId("dots").replaceChildren(...dots.map((dot) => dot.circle));
      roam(svg, dots.toSorted((a, b) => a.x - b.x).map((dot) => dot.circle));
      byId("unplaced").textContent = placed.length < incidents.length ? `${number(incidents.length - placed.length)} with no known place.` : "";
      const [west, east] = dots.length ? extent(dots.map((dot) => dot.x)) : [-1500, 1600];
      const [north, south] = dots.length ? extent(dots.map((dot) => dot.y)) : [-700, 450];
      Object.assign(view, { x: (west + east) / 2, y: (north + south) / 2 });
      show(1.25 * Math.max(east - west, (south - north) / shape(), 300));
    },
    mark(spot) {
      for (const dot of dots) dot.circle.setAttribute("aria-pressed", dot.spot === spot);
    },
  };
}

const dayLength = 864e5;
const dayAt = (time) => new Date(time).toISOString().slice(0, 10);
// A unit numbers the periods of time, and gives the start of each.
const years = (name, n) => ({ name, of: (t) => Math.floor(new Date(t).getUTCFullYear() / n), start: (i) => new Date(0).setUTCFullYear(i * n), digits: 4 });
const units = [
  { name: "day", of: (t) => Math.floor(t / dayLength), start: (i) => i * dayLength, digits: 10 },
  { name: "week", of: (t) => Math.floor((t / dayLength + 3) / 7), start: (i) => (7 * i - 3) * dayLength, digits: 10 }, // from Monday
  { name: "month", of: (t) => 12 * (new Date(t).getUTCFullYear() - 1970) + new Date(t).getUTCMonth(), start: (i) => Date.UTC(1970, i), digits: 7 },
  years("year", 1), years("decade", 10), years("century", 100),
];

function drawTimeline(incidents, choose) {
  const timed = incidents.filter((incident) => incident.day), mostBars = 100;
  const [first, last] = extent(timed.map((incident) => Date.parse(incident.day)));
  const unit = units.find((u) => !(u.of(last) - u.of(first) >= mostBars)) ?? units.at(-1);
  const periods = Map.groupBy(timed, (incident) => unit.of(Date.parse(incident.day)));
  const most = (measure) => Math.max(0, ...[...periods.values()].map(measure));
  const mostKilled = most((here) => sum(here, "killed")), mostIncidents = most((here) => here.length);
  const label = (i) => dayAt(unit.start(i)).slice(0, unit.digits);
  const bars = [];
  for (let i = unit.of(first); i <= unit.of(last); i++) {
    const here = periods.get(i) ?? [], bar = document.createElement("button");
    for (const share of [sum(here, "killed") / (mostKilled || 1), here.length / mostIncidents]) {
      const part = bar.appendChild(document.createElement("span"));
      part.style.setProperty("--share", share);
      part.classList.toggle("zero", share === 0);
    }
    Object.assign(bar, { title: caption(label(i), here), disabled: here.length === 0, onclick: () => choose(dayAt(unit.start(i)), dayAt(unit.start(i + 1) - dayLength)) });
    bars.push(bar);
  }
  byId("bars").replaceChildren(...bars);
  roam(byId("bars"), bars.filter((bar) => !bar.disabled));
  byId("unit").textContent = unit.name;
  byId("most-killed").textContent = number(mostKilled);
  byId("most-incidents").textContent = number(mostIncidents);
  byId("untimed").textContent = timed.length < incidents.length ? `${number(incidents.length - timed.length)} undated.` : "";
  [first, last].forEach((time, end) => { byId("axis").children[end].textContent = timed.length ? label(unit.of(time)) : ""; });
}
