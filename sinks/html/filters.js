// The page is written document by document, so the filters are built from what it holds.
// Documents' text only ever passes through textContent and dataset.
document.addEventListener("DOMContentLoaded", () => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const byId = (id) => document.getElementById(id);
  const form = byId("filters");
  const groups = ["events", "relations", "entities"];

  // These letters have no accent that Unicode could take off.
  const plainLetters = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ħ: "h", ə: "e" };
  // wordsOf puts a space on both sides of every word, so that a substring is a run of whole words.
  const wordsOf = (text) => ` ${text.normalize("NFKD").toLowerCase()
    .replace(/\p{M}|[ʻʼʾʿ]/gu, "")
    .replace(/[ßæœøłđðþıħə]/g, (letter) => plainLetters[letter])
    .replace(/(?<=(?<!\p{L})\p{L})\.(?=\p{L}(?!\p{L}))|['’](?!s(?!\p{L}))(?=\p{L})/gu, "") // U.S., Sana'a
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ")
    .replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

  function readRow(element) {
    const sentences = all(".sentence", element).map((span) => ({ span, marks: all("mark[data-type]", span), facts: [] }));
    for (const card of all(".fact", element)) {
      const names = all(".name", card);
      sentences[card.dataset.sentence].facts.push({
        card,
        group: card.matches(".event") ? "events" : "relations",
        label: card.dataset.label,
        counted: card.matches(".counted"),
        confidence: Number(card.querySelector("small").textContent),
        types: names.map((name) => name.dataset.type),
        mentions: names.map((name) => name.dataset.refers),
      });
    }
    return { element, sentences, isHeading: element.querySelector(".heading") !== null };
  }
  const articles = all("article").map((element) => ({ element, rows: all("section", element).map(readRow) }));

  // A sentence is also found by the names that its pronouns and short forms stand for.
  function mentions(sentence, words) {
    sentence.words ??= [sentence.span.textContent, ...sentence.marks.flatMap((mark) => mark.dataset.name ?? [])].map(wordsOf).join("|");
    return sentence.words.includes(words);
  }

  function readForm() {
    const data = new FormData(form), typed = data.get("search").trim();
    const f = { words: typed && wordsOf(typed), counted: data.has("counted"), confidence: Number(data.get("confidence")) };
    for (const group of groups) f[group] = new Set(data.getAll(group));
    f.byType = f.events.size + f.relations.size > 0;
    f.byFact = f.byType || f.counted || f.confidence > 0;
    return f;
  }

  // show hides what the filters leave out, and returns the counts: of what is shown, and for each chip
  // of what it stands for under the other filters.
  function show(f) {
    const shown = { documents: 0, events: 0, relations: 0 };
    const chips = Object.fromEntries(groups.map((group) => [group, new Map()]));
    const tally = (group, label) => chips[group].set(label, (chips[group].get(label) ?? 0) + 1);
    const isChosenEntity = (type) => f.entities.size === 0 || f.entities.has(type);

    function showSentence(sentence) {
      const found = !f.words || mentions(sentence, f.words);
      const inFacts = new Set();
      for (const fact of sentence.facts) {
        const sound = found && fact.confidence >= f.confidence && (!f.counted || fact.counted || fact.group === "relations");
        const ofType = f.byType ? f[fact.group].has(fact.label) : !f.counted || fact.group === "events";
        const ofEntity = f.entities.size === 0 || fact.types.some(isChosenEntity);
        if (sound && ofEntity) tally(fact.group, fact.label);
        if (sound && ofType) fact.mentions.forEach((mention) => inFacts.add(mention));
        fact.card.hidden = !(sound && ofType && ofEntity);
        if (!fact.card.hidden) shown[fact.group]++;
      }
      for (const mark of sentence.marks) {
        mark.classList.toggle("off", !isChosenEntity(mark.dataset.type));
        if (f.byFact ? inFacts.has(mark.dataset.mention) : found) tally("entities", mark.dataset.type);
      }
      const passes = f.byFact ? sentence.facts.some((fact) => !fact.card.hidden)
        : found && (f.entities.size === 0 || sentence.marks.some((mark) => isChosenEntity(mark.dataset.type)));
      sentence.span.classList.toggle("context", !passes);
      return passes;
    }

    const unfiltered = !f.byFact && !f.words && f.entities.size === 0;
    for (const article of articles) {
      let passes = unfiltered;
      for (const row of article.rows) {
        const rowPasses = row.sentences.map(showSentence).includes(true);
        row.element.hidden = !rowPasses && !row.isHeading;
        passes ||= rowPasses;
      }
      article.element.hidden = !passes;
      if (passes) shown.documents++;
    }
    return { shown, chips };
  }

  function addChips(group, counts) {
    const meanings = new Map(all("#glossary li").map((term) => [term.dataset.term, term.lastElementChild.textContent]));
    for (const [label] of [...counts].sort((a, b) => b[1] - a[1])) {
      const chip = Object.assign(document.createElement("label"), { className: "chip" });
      const box = Object.assign(document.createElement("input"), { type: "checkbox", name: group, value: label });
      const isExplained = group === "entities" && meanings.has(label);
      chip.append(box, isExplained ? `${label}: ${meanings.get(label)}` : label, document.createElement("small"));
      if (group === "entities") chip.dataset.type = label;
      byId(group).append(chip);
    }
    byId(group).hidden = counts.size === 0;
  }

  function apply() {
    const f = readForm(), { shown, chips } = show(f);
    for (const box of all(".chip input")) {
      const n = chips[box.name].get(box.value) ?? 0;
      box.nextElementSibling.textContent = n.toLocaleString("en");
      box.parentElement.classList.toggle("none", n === 0);
    }
    byId("least").textContent = f.confidence.toFixed(2);
    byId("summary").textContent = Object.entries(shown)
      .map(([nouns, n]) => `${n.toLocaleString("en")} ${n === 1 ? nouns.slice(0, -1) : nouns}`).join(", ");
    byId("nothing").hidden = shown.documents > 0 || articles.length === 0;
  }

  // The filters are kept in the address, so that Back, a reload and a shared link all show what the form says.
  function save() {
    const set = [...new FormData(form)].filter(([name, value]) => value !== "" && !(name === "confidence" && value === "0"));
    history.replaceState(null, "", `#${new URLSearchParams(set)}`);
  }

  function restore() {
    const saved = new URLSearchParams(location.hash.slice(1));
    for (const input of all("input", form)) {
      if (input.type === "checkbox") input.checked = saved.getAll(input.name).includes(input.value);
      else input.value = saved.get(input.name) ?? input.defaultValue;
    }
    apply();
  }

  function change() {
    apply();
    const results = document.querySelector("main");
    if (results.getBoundingClientRect().top < 0) results.scrollIntoView();
    save();
  }

  const everything = show(readForm());
  for (const group of groups) addChips(group, everything.chips[group]);
  form.hidden = articles.length === 0;
  byId("no-documents").hidden = articles.length > 0;
  form.addEventListener("input", change);
  // The event comes before the form is cleared.
  form.addEventListener("reset", () => setTimeout(change));
  form.addEventListener("submit", (event) => event.preventDefault());
  window.addEventListener("hashchange", restore);
  restore();
});
