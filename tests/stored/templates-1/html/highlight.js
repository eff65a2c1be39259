// Pointing at a fraction, or tabbing to it, lights the rows that it counts.
for (const report of document.querySelectorAll(".nbexplain:not([data-wired])")) {
  report.dataset.wired = "";
  const light = (fraction) => {
    const counted = new Set(fraction ? fraction.dataset.rows.split(" ") : []);
    for (const row of report.querySelectorAll("[data-row]")) row.classList.toggle("lit", counted.has(row.dataset.row));

    // If the table has scrolled away, it floats in the corner farther from the fraction.
    const data = report.querySelector(".data");
    if (!data) return;
    const box = data.getBoundingClientRect();
    const away = Boolean(fraction) && (box.top < 0 || box.bottom > innerHeight);
    data.style.minHeight = away ? box.height + "px" : "";
    data.classList.toggle("pinned", away);
    data.classList.toggle("high", away && fraction.getBoundingClientRect().top > innerHeight / 2);
    data.classList.toggle("long", data.querySelectorAll("tr").length > 22);
  };
  for (const start of ["pointerover", "focusin"]) {
    report.addEventListener(start, (event) => light(event.target.closest("[data-rows]")));
  }
  for (const end of ["pointerleave", "focusout"]) report.addEventListener(end, () => light(null));
}
