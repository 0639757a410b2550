const all = (selector) => [...document.querySelectorAll(selector)];
const scenes = all(".scene");
const steps = all(".step");
const list = document.querySelector(".steps");
const last = scenes.length - 1;
let current = last;

const moves = { first: () => 0, back: () => current - 1, next: () => current + 1, last: () => last };
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
const within = (index) => Math.max(0, Math.min(last, index));

function go(index) {
  current = within(index);
  scenes.forEach((scene, each) => scene.classList.toggle("shown", each === current));
  steps.forEach((step, each) => step.setAttribute("aria-current", each === current ? "step" : "false"));
  for (const button of all("[data-move]")) {
    button.setAttribute("aria-disabled", within(moves[button.dataset.move]()) === current);
  }
  document.querySelector("output").value = `Step ${current + 1} of ${scenes.length}`;

  // scrollIntoView would move the page too, and take the felt out of sight.
  const step = steps[current].getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  if (step.top < frame.top || step.bottom > frame.bottom) list.scrollTop += step.top - frame.top - frame.height / 2;
}

for (const button of all("[data-move]")) button.addEventListener("click", () => go(moves[button.dataset.move]()));
steps.forEach((step, index) => {
  step.disabled = false;
  step.addEventListener("click", () => go(index));
});
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(moves[keys[event.key]]());
});
document.documentElement.classList.add("scripted");
go(last);
