// Makes every table sortable, and a long one searchable and paged. Cells only ever go in as text.
"use strict";

{
  const collator = new Intl.Collator("en", { numeric: true });

  function element(tag, text, parent) {
    const made = document.createElement(tag);
    made.textContent = text;
    return parent.appendChild(made);
  }

  // A long table brings all its rows as JSON. A cell is its text, and then perhaps its detail.
  function rowsOf(box) {
    const data = box.querySelector("script");
    if (data) return JSON.parse(data.textContent);
    const cell = (td) => {
      const detail = td.querySelector("small")?.textContent.slice(1, -1);
      const text = td.firstChild?.textContent ?? "";
      return detail === undefined ? [text] : [text.slice(0, -1), detail];
    };
    return [...box.querySelector("tbody").rows].map((row) => [...row.cells].map(cell));
  }

  // Rows without a value come last, whichever way the rest go.
  function sorted(rows, column, isNumeric, direction) {
    const keyed = rows.map((row) => {
      const [text] = row[column];
      const key = isNumeric ? parseFloat(text.replace(/[*,]/g, "")) : text;
      return { row, key, isAbsent: text === "-" || Number.isNaN(key) };
    });
    const order = isNumeric ? (a, b) => a - b : collator.compare;
    keyed.sort((a, b) => a.isAbsent - b.isAbsent || direction * order(a.key, b.key) || 0);
    return keyed.map(({ row }) => row);
  }

  function enhance(box) {
    const headings = [...box.querySelectorAll("th")];
    const kinds = box.dataset.kinds.split(" ");
    const pageRows = Number(box.dataset.pageRows);
    const listsPoints = headings[0]?.textContent === "point";
    const [search, earlier, later, status] = ["search", "earlier", "later", "status"].map((name) =>
      box.querySelector(`.${name}`),
    );
    const all = rowsOf(box);
    let ordered = all;

    function line(row) {
      const made = document.createElement("tr");
      row.forEach(([text, detail], column) => {
        const td = element("td", "", made);
        td.className = kinds[column];
        if (column === 0 && listsPoints && window.viewer?.has(text)) {
          const link = element("a", text, td);
          link.href = "#viewer";
          link.onclick = () => window.viewer.show(text);
        } else {
          td.append(detail ? `${text} ` : text);
        }
        if (detail) element("small", `(${detail})`, td);
      });
      return made;
    }

    function matching() {
      const words = search?.value.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
      const tests = words.map((word) => {
        const split = word.indexOf("=");
        const column = headings.findIndex((th) => `${th.textContent.toLowerCase()}=` === word.slice(0, split + 1));
        return column < 0
          ? (row) => row.some(([text]) => text.toLowerCase().includes(word))
          : (row) => row[column][0].toLowerCase() === word.slice(split + 1);
      });
      return ordered.filter((row) => tests.every((test) => test(row)));
    }

    function draw(first) {
      const rows = matching();
      const shown = rows.slice(first, first + pageRows);
      box.querySelector("tbody").replaceChildren(...shown.map(line));
      box.querySelector(".scroll").scrollTop = 0;
      if (!status) return;
      status.textContent = rows.length
        ? `Rows ${first + 1} to ${first + shown.length} of ${rows.length}`
        : "No row matches";
      earlier.hidden = later.hidden = rows.length <= pageRows;
      earlier.disabled = first === 0;
      later.disabled = first + pageRows >= rows.length;
      earlier.onclick = () => draw(first - pageRows);
      later.onclick = () => draw(first + pageRows);
    }

    headings.forEach((th, column) => {
      const name = th.textContent;
      th.className = kinds[column];
      th.replaceChildren();
      element("button", name, th).onclick = () => {
        const isRising = th.getAttribute("aria-sort") !== "ascending";
        headings.forEach((other) => other.removeAttribute("aria-sort"));
        th.setAttribute("aria-sort", isRising ? "ascending" : "descending");
        ordered = sorted(all, column, kinds[column] === "numbers", isRising ? 1 : -1);
        draw(0);
      };
    });
    search?.addEventListener("input", () => draw(0));
    draw(0);
  }

  document.querySelectorAll(".table").forEach(enhance);
}
