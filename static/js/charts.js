const locale = document.documentElement.lang.startsWith("zh") ? "ZH" : "EN";

for (const panel of document.querySelectorAll("[data-chart]")) {
  const box = document.getElementById(panel.dataset.chart);
  const chart = echarts.init(box, null, { renderer: "svg", locale });
  chart.setOption(JSON.parse(panel.querySelector("script[type='application/json']").textContent));
  new ResizeObserver(() => chart.resize()).observe(box);
}
