// A card lights its sentence while it is pointed at or in focus, and keeps it lit once pressed.
document.addEventListener("DOMContentLoaded", () => {
  const cardAt = (event) => event.target.closest?.(".fact");
  const sentenceOf = (card) => card.closest("section").querySelectorAll(".sentence")[card.dataset.sentence];
  let pressed = null, lit = [];

  function evidenceOf(card) {
    const marks = [...card.querySelectorAll(".name")].map((name) => `[data-mention="${Number(name.dataset.refers)}"]`);
    marks.push(`[data-trigger="${Number(card.dataset.of)}"]`);
    return [sentenceOf(card), ...sentenceOf(card).querySelectorAll(marks.join())];
  }

  function light(pointed) {
    for (const element of lit) element.classList.remove("lit");
    lit = [pressed, pointed].filter((card) => card && !card.hidden).flatMap(evidenceOf);
    for (const element of lit) element.classList.add("lit");
  }

  function press(card) {
    pressed?.setAttribute("aria-pressed", "false");
    pressed = card === pressed ? null : card;
    pressed?.setAttribute("aria-pressed", "true");
    light(null);
    if (pressed) sentenceOf(pressed).scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("mouseover", (event) => light(cardAt(event)));
  document.addEventListener("focusin", (event) => light(cardAt(event)));
  document.addEventListener("input", () => light(null));
  document.addEventListener("click", (event) => cardAt(event) && press(cardAt(event)));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") press(null);
    if (cardAt(event) && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      press(cardAt(event));
    }
  });
});
