"use strict";
const MOST_ROOTS = 8, FRAME_MS = 250;
const slider = byId("time");
const figure = (value) => String(Number(value.toPrecision(3)));
const microseconds = (ns) => `${figure(ns / 1000)} µs`;
const LAYERS = [
  { name: "Blocked time", series: data.blocked, meaning: "of the slice held back by flow control, in the worse direction" },
  { name: "Link use", series: data.use, meaning: "of the slice spent sending, in the busier direction" },
];
const blockedLinks = data.blocked.map((slice) => slice.filter((share) => share >= data.blockedFrom).length);
const meanUse = data.use.map((slice) => slice.reduce((sum, share) => sum + share, 0) / slice.length);

function drawCourse(now) {
  const x = data.endsNs.map((ns) => ns / 1000);
  const mark = (at, line) => ({ type: "line", x0: at, x1: at, yref: "paper", y0: 0, y1: 1, line });
  const axis = { rangemode: "tozero", fixedrange: true, showgrid: false };
  return Plotly.react("course", [
    { x, y: blockedLinks, name: "blocked links", mode: "lines", line: { color: "#b3122b" } },
    { x, y: meanUse, name: "mean link use (right)", mode: "lines", yaxis: "y2", line: { color: "#2b7bb9" } },
  ], {
    height: 170, margin: { l: 35, r: 40, t: 25, b: 25 }, hovermode: "x", legend: { orientation: "h", y: 1.25 },
    xaxis: { ...axis, ticksuffix: " µs" }, yaxis: axis,
    yaxis2: { ...axis, overlaying: "y", side: "right", ticksuffix: "%", tickmode: "auto" },
    shapes: [mark(x[now], { width: 1 }), ...data.outages.map((outage) => mark(outage.time_ns / 1000, { width: 1, dash: "dot" }))],
  }, { displayModeBar: false, responsive: true });
}

function listFlows(role, flows) {
  const cells = flows.map((flow) => [flow.name, figure(flow.gbps), microseconds(flow.blockedNs)]);
  fillTable(byId(role), flows.length ? ["Flow", "Gb/s", "Blocked, a message"] : [], cells)
    .forEach((row, index) => fabric.leadTo(row, { cables: flows[index].cables }, flows[index].name));
}

function showSlice() {
  const now = Number(slider.value), layer = LAYERS[byId("layer").selectedIndex];
  byId("now").textContent = `${microseconds(data.endsNs[now - 1] ?? 0)} to ${microseconds(data.endsNs[now])}`;
  const roots = [...data.roots[now]].sort((a, b) => data.use[now][b] - data.use[now][a]).slice(0, MOST_ROOTS);
  const cells = roots.map((channel) => [fabric.channelName(channel), `${data.use[now][channel]}%`]);
  fillTable(byId("roots"), roots.length ? ["Link", "Use"] : ["None in this slice."], cells)
    .forEach((row, index) => fabric.leadTo(row, { cables: [roots[index] >> 1] }, cells[index][0]));
  byId("victim-count").textContent = `Flows in this slice: ${data.flows[now].victims}.`;
  for (const role of ["victim", "cause"]) listFlows(role, data.flows[now][role]);
  const down = data.outages.filter((outage) => outage.time_ns < data.endsNs[now]).flatMap((outage) => outage.cables);
  const values = layer.series[now].map((share) => share / 100);
  return Promise.all([drawCourse(now), fabric.colour({ ...layer, values, top: 1, down })]);
}

function goTo(slice) {
  slider.value = slice;
  return showSlice();
}

let playing = null;
function playOrPause() {
  clearInterval(playing);
  if (!playing && slider.value === slider.max) goTo(0);
  const advance = () => (slider.value === slider.max ? playOrPause() : goTo(Number(slider.value) + 1));
  playing = playing ? null : setInterval(advance, FRAME_MS);
  byId("play").textContent = playing ? "Pause" : "Play";
}

slider.max = data.endsNs.length - 1;
slider.value = blockedLinks.indexOf(Math.max(...blockedLinks));
slider.oninput = showSlice;
byId("play").onclick = playOrPause;
document.querySelectorAll(".outage").forEach((line, index) => fabric.leadTo(line, data.outages[index], line.textContent));
if (!Math.max(...blockedLinks)) LAYERS.reverse();
fabric.start(LAYERS.map((layer) => layer.name), showSlice)
  .then(() => byId("course").on("plotly_click", ({ points }) => goTo(points[0].pointIndex)));
