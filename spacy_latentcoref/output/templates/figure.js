// Notebooks run this anew for each figure, so it listens once, on the document.
(() => {
  if (window.latentcorefListens) return;
  window.latentcorefListens = true;
  let shown = null;

  const draw = (svg, tag, attributes) => {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return svg.appendChild(element);
  };

  const isNear = (box) => box.bottom > -innerHeight && box.top < 2 * innerHeight;

  const drawLinks = (svg, mentions) => {
    const origin = svg.getBoundingClientRect();
    const tops = new Map();
    for (const mention of mentions) {
      const box = isNear(mention.closest(".lc-text > div").getBoundingClientRect()) && mention.getClientRects()[0];
      if (!box || tops.has(mention.dataset.mention)) continue;
      const x = box.left + box.width / 2 - origin.left;
      tops.set(mention.dataset.mention, { x, y: box.top - origin.top, height: box.height, visible: isNear(box), ...mention.dataset });
    }
    const linked = [...tops.values()].filter((from) => from.visible && tops.has(from.antecedent));
    for (const from of linked) {
      const to = tops.get(from.antecedent);
      // A link to an earlier line arrives from below, to keep out of that line's text.
      const bottom = to.y + to.height;
      const [lift, bend, end] = bottom < from.y ? [18, 18, bottom] : [24, -24, to.y];
      draw(svg, "path", { d: `M${from.x},${from.y} C${from.x},${from.y - lift} ${to.x},${end + bend} ${to.x},${end}` });
    }
    for (const from of linked.filter((link) => link.confidence)) {
      draw(svg, "text", { x: from.x, y: from.y - 5 }).textContent = from.confidence;
    }
  };

  const show = (event) => {
    const target = event.target.closest?.(".latentcoref [data-cluster]") ?? null;
    if (target === shown) return;
    const previous = shown?.closest(".latentcoref");
    previous?.querySelectorAll(".lc-active").forEach((element) => element.classList.remove("lc-active"));
    previous?.querySelector(".lc-links")?.replaceChildren();
    shown = target;
    if (!target) return;
    const figure = target.closest(".latentcoref");
    const chain = [...figure.querySelectorAll(`[data-cluster="${target.dataset.cluster}"]`)];
    chain.forEach((element) => element.classList.add("lc-active"));
    drawLinks(figure.querySelector(".lc-links"), chain.filter((element) => element.dataset.mention));
  };

  // Matches the starts of words, so that "man" finds no woman.
  const filter = (event) => {
    if (!event.target.matches?.(".latentcoref .lc-filter")) return;
    const figure = event.target.closest(".latentcoref");
    const wordsOf = (text) => text.toLowerCase().match(/[\p{sc=Han}]|[\p{L}\p{M}\p{N}]+/gu) ?? [];
    const wanted = wordsOf(event.target.value);
    const entries = [...figure.querySelectorAll(".lc-key details")];
    const kept = new Set();
    for (const { dataset } of entries) {
      const words = wordsOf(dataset.words);
      if (wanted.every((start) => words.some((word) => word.startsWith(start)))) kept.add(dataset.cluster);
    }
    for (const element of figure.querySelectorAll("[data-cluster]")) {
      element.classList.toggle("lc-off", !kept.has(element.dataset.cluster));
    }
    figure.classList.toggle("lc-filtered", wanted.length > 0);
    const count = figure.querySelector(".lc-count");
    count.dataset.all ??= count.textContent;
    count.textContent = (wanted.length ? `${kept.size} of ` : "") + count.dataset.all;
  };

  const goTo = (event) => {
    const row = event.target.closest?.(".latentcoref [data-goto]");
    const mention = row?.closest(".latentcoref").querySelector(`[data-mention="${row.dataset.goto}"]`);
    mention?.scrollIntoView({ block: "center" });
    shown = mention ? row : shown; // The links are drawn only near the window, so draw them anew.
    mention?.focus();
  };

  // Each change restyles all mentions, which takes a moment for a book.
  let typing;
  document.addEventListener("input", (event) => {
    clearTimeout(typing);
    typing = setTimeout(filter, 150, event);
  });
  document.addEventListener("click", goTo);
  document.addEventListener("mouseover", show);
  document.addEventListener("focusin", show);
})();
