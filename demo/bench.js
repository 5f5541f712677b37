/** The benchmark's page. Its worker measures, with the code of `npm run bench`. */
import {
  adapterText,
  capacityText,
  jsonOf,
  markdownOf,
  notesOf,
  tablesOf,
} from '../bench/speed/report.mjs';
import { SUITE } from '../bench/speed/scenes.mjs';
import { create } from './page.js';

const $ = (selector) => document.querySelector(selector);
const WRITERS = { markdown: markdownOf, json: jsonOf };

let worker, report, starter;

/** A wide table scrolls in its box, which the keyboard can reach. */
function tableOf({ title, headings, rows }) {
  const rowOf = ([name, ...cells]) =>
    create(
      'tr',
      {},
      create('th', { scope: 'row' }, name),
      ...cells.map((c) => create('td', {}, c)),
    );
  const head = create('tr', {}, ...headings.map((text) => create('th', { scope: 'col' }, text)));
  const parts = [create('thead', {}, head), create('tbody', {}, ...rows.map(rowOf))];
  const table = create('table', {}, create('caption', {}, title), ...parts);
  return create('div', { tabIndex: 0, role: 'group', ariaLabel: title }, table);
}

function show(grown) {
  report = { host: navigator.userAgent, ...grown };
  $('#adapter').textContent = `Adapter: ${adapterText(report.adapter)}`;
  $('#capacity').textContent = report.flags ? capacityText(report) : '';
  $('#tables').replaceChildren(...tablesOf(report).map(tableOf));
  $('#notes').replaceChildren(...notesOf(report).map((note) => create('li', {}, note)));
  $('#outcome').textContent = '';
  URL.revokeObjectURL($('#download').href);
  $('#download').href = URL.createObjectURL(new Blob([jsonOf(report)]));
  $('#results').hidden = false;
}

/** Text that is set again would be read out again. */
function say(text) {
  if ($('#status').textContent !== text) $('#status').textContent = text;
}

function showProgress({ name, step, steps, run, runs }) {
  $('progress').value = (run + step / steps) / (runs + 1);
  say(`Measuring ${name}…`);
}

/** The button that started the run gets the focus back from Stop. */
function setRunning(running) {
  const hasFocus = document.activeElement === (running ? starter : $('#stop'));
  $('#quick').disabled = $('#run').disabled = running;
  $('#stop').disabled = !running;
  if (hasFocus) (running ? $('#stop') : starter).focus();
  $('progress').hidden = !running;
  $('progress').removeAttribute('value');
}

function end(text) {
  worker.terminate();
  setRunning(false);
  say(text);
}

function start(button, options) {
  starter = button;
  setRunning(true);
  $('#results').hidden = true;
  say(options.isQuick ? 'Timing flags…' : 'Starting…');
  worker = new Worker(new URL('bench-worker.js', import.meta.url), { type: 'module' });
  worker.onerror = ({ message }) => end(message ?? 'The benchmark’s worker could not be loaded.');
  worker.onmessage = ({ data }) => {
    if (data.progress) showProgress(data.progress);
    else if (data.report) show(data.report);
    else end(data.ended);
  };
  worker.postMessage(options);
}

$('#quick').addEventListener('click', () => start($('#quick'), { isQuick: true }));

$('form').addEventListener('submit', (event) => {
  event.preventDefault();
  const form = new FormData(event.target);
  const names = form.getAll('scene');
  if (names.length === 0) return say('Choose at least one scene.');
  const [seconds, scale] = ['seconds', 'scale'].map((name) => Number(form.get(name)));
  start($('#run'), { names, seconds, scale, short: form.has('short') });
});

$('#stop').addEventListener('click', () => end('Stopped.'));

for (const button of document.querySelectorAll('[data-copy]')) {
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(WRITERS[button.dataset.copy](report));
      $('#outcome').textContent = 'It is copied.';
    } catch {
      $('#outcome').textContent = 'The browser refused to copy. Save the JSON instead.';
    }
  });
}

for (const [name, { about }] of Object.entries(SUITE)) {
  const choice = $('template').content.cloneNode(true);
  choice.querySelector('input').value = choice.querySelector('b').textContent = name;
  choice.querySelector('small').textContent = about;
  $('#choices').append(choice);
}
