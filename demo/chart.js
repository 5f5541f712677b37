/** The statistics: a line for each of the collision figures, and the rest as numbers. */

/** How many reports a line shows. They come about four times a second. */
const REPORTS = 80;
const whole = (value) => Math.round(value).toLocaleString('en');
const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

const LINES = {
  Contacts: [(s) => s.contacts, whole],
  Guards: [(s) => s.guards, whole],
  'Collision steps per step': [(s) => s.collisionSteps / s.steps, (value) => value.toFixed(1)],
  'Hard phases': [(s) => s.hardPhases / Math.max(s.collisionSteps, 1), percent],
};

const NUMBERS = {
  Vertices: (s) => whole(s.vertices),
  'Simulated time': (s) => `${s.time.toFixed(2)} s`,
  'Time per step': (s) => `${s.stepMs.toFixed(1)} ms`,
  'Share of real time': (s) => percent(s.realTimeRatio),
  'Largest stretch': (s) => percent(Math.max(s.maxStretch - 1, 0)),
  'GPU memory': (s) => `${(s.gpuBytes / 2 ** 20).toFixed(1)} MiB`,
};

function rowsIn(list, template, figures) {
  return Object.entries(figures).map(([name, figure]) => {
    const row = list.appendChild(template.content.firstElementChild.cloneNode(true));
    row.querySelector('dt').textContent = name;
    return [row, figure];
  });
}

/** Fills the two lists of `section` from their templates. */
export function chartIn(section) {
  const [lines, numbers] = [LINES, NUMBERS].map((figures, n) =>
    rowsIn(section.querySelectorAll('dl')[n], section.querySelectorAll('template')[n], figures),
  );
  let history = [];

  function draw() {
    const latest = history.at(-1);
    for (const [row, text] of numbers) {
      row.querySelector('dd').textContent = latest ? text(latest) : '–';
    }
    for (const [row, [measure, text]] of lines) {
      const values = history.map(measure);
      const most = Math.max(0, ...values);
      const places = values.map((value, n) => `${n},${1 - value / (most || 1)}`).join(' ');
      row.querySelector('b').textContent = latest ? text(values.at(-1)) : '–';
      row.querySelector('small').textContent = latest ? `peak ${text(most)}` : '';
      row
        .querySelector('svg')
        .setAttribute('viewBox', `0 -0.05 ${Math.max(values.length - 1, 8)} 1.1`);
      row.querySelector('polyline').setAttribute('points', places);
      row.querySelector('polygon').setAttribute('points', `0,1 ${places} ${values.length - 1},1`);
    }
  }

  return {
    add(statistics) {
      if (statistics.steps > 0) history = [...history, statistics].slice(-REPORTS);
      draw();
    },
    clear() {
      history = [];
      draw();
    },
  };
}
