// Runs in a host page, and measures the reports in its frames, which have no scripts of their own.
const area = (element) => element.getBoundingClientRect();

function measure(frame) {
  const view = frame.contentWindow;
  const page = view.document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const style = (selector) => view.getComputedStyle(page.querySelector(selector));
  const inside = (a, b) =>
    a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const fits = (text) => {
    const frame = text.closest(".lemma, .convolution, .input")?.querySelector("rect");
    return inside(area(text), area(frame ?? text.ownerSVGElement));
  };
  const host = all(".host").map((element) => {
    const computed = view.getComputedStyle(element);
    return [...computed].map((key) => computed.getPropertyValue(key)).join();
  });
  return {
    requests: view.performance.getEntriesByType("resource").map((entry) => entry.name),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    formulas: all("math").map((math) => math instanceof view.MathMLElement && area(math).width),
    raised: all("msup").map((e) => area(e.children[1]).bottom < area(e.children[0]).bottom),
    stacked: all("mfrac").map((e) => area(e.children[0]).bottom <= area(e.children[1]).top),
    headline: all(".claim math").map((math) => inside(area(math), area(math.closest(".claim")))),
    pictures: all("svg").map((svg) => Math.min(svg.getBBox().width, area(svg).height)),
    clipped: all("svg text").filter((t) => t.textContent && !fits(t)).map((t) => t.textContent),
    broken: all("a[href]").filter((a) => !page.getElementById(decodeURIComponent(a.hash.slice(1)))).length,
    colours: [style("body").color, style("body").backgroundColor],
    host,
  };
}

addEventListener("load", () => {
  const frames = [...document.querySelectorAll("iframe")];
  const results = Object.fromEntries(frames.map((frame) => [frame.name, measure(frame)]));
  document.body.textContent = JSON.stringify(results);
});
