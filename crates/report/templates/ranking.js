(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  // As with the names of transformers, case, accents and punctuation do not count.
  const folded = text => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const form = document.getElementById("filter");
  const { unit: name, site, severity, shown } = form.elements;
  const units = all(".ranking tbody tr").map(row => ({
    row,
    name: folded(row.querySelector(".name").textContent),
    site: row.dataset.site ?? "",
    section: document.getElementById("t" + row.id.slice(1)),
  }));

  const filter = () => {
    const wanted = folded(name.value);
    let count = 0;
    for (const unit of units) {
      const fits = unit.name.includes(wanted)
        && (!site?.value || site.value === unit.site)
        && (!severity.value || severity.value.split(" ").includes(unit.row.className));
      for (const element of [unit.row, unit.section]) if (element) element.hidden = !fits;
      count += fits;
    }
    const chosen = [site, severity].filter(list => list?.value).map(list => list.selectedOptions[0].text);
    const terms = [wanted && `“${name.value}”`, ...chosen].filter(Boolean).join(", ");
    shown.value = terms && `Showing ${count} of ${units.length}: ${terms}.`;
  };
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", event => event.preventDefault());
  // A link to a unit that the filter hides clears the filter.
  document.addEventListener("click", event => {
    const link = event.target.closest("a[href^='#']");
    if (link && document.getElementById(link.hash.slice(1))?.hidden) {
      form.reset();
      filter();
    }
  });

  const { compare } = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const verdicts = ["act", "watch", "unknown", "good"];
  for (const table of all(".ranking")) {
    const [headings, rows] = [all("thead th", table), all("tbody tr", table)];
    headings.forEach((heading, column) => {
      const key = row => {
        const cell = row.cells[column];
        if (cell.querySelector(".badge")) return String(verdicts.indexOf(row.className));
        return cell.dataset.key ?? cell.textContent;
      };
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        for (const other of headings) other.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        // Empty cells come last either way, and equals keep their rank.
        const keyed = rows.map(row => [key(row), row]);
        keyed.sort(([a], [b]) => !a - !b || sign * compare(a, b));
        const body = table.tBodies[0];
        body.replaceChildren();
        for (const [, row] of keyed) body.append(row);
      });
    });
  }
})();
