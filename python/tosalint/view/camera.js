// Pans and zooms an SVG by its view box.
class Camera {
  static READABLE = 1.25;
  static CLOSEST = 6;

  constructor(canvas) {
    this.canvas = canvas;
    this.svg = canvas.querySelector("svg");
    const { width, height } = this.svg.viewBox.baseVal;
    this.whole = { width, height };
    this.x = width / 2;
    this.scale = Math.max(this.fitting, Math.min(Camera.READABLE, canvas.clientWidth / width));
    this.y = Math.min(height, canvas.clientHeight / this.scale) / 2;
    this.hasDragged = false;
    this.move(0, 0);
    new ResizeObserver(() => this.move(0, 0)).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    this.followPointers();
  }

  get fitting() {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min(clientWidth / this.whole.width, clientHeight / this.whole.height, Camera.READABLE);
  }

  // By pixels. The middle of the view stays on the picture, so that it cannot get lost.
  move(right, down) {
    this.x = Math.min(Math.max(this.x + right / this.scale, 0), this.whole.width);
    this.y = Math.min(Math.max(this.y + down / this.scale, 0), this.whole.height);
    const width = this.canvas.clientWidth / this.scale;
    const height = this.canvas.clientHeight / this.scale;
    this.svg.setAttribute("viewBox", `${this.x - width / 2} ${this.y - height / 2} ${width} ${height}`);
  }

  // How far a point of the window is from the middle of the view.
  offset(x, y) {
    const view = this.canvas.getBoundingClientRect();
    return [x - view.x - view.width / 2, y - view.y - view.height / 2];
  }

  zoom(factor, [right, down] = [0, 0]) {
    const before = this.scale;
    this.scale = Math.min(Math.max(before * factor, this.fitting / 2), Camera.CLOSEST);
    this.move(right * (this.scale / before - 1), down * (this.scale / before - 1));
  }

  fit() {
    [this.x, this.y, this.scale] = [this.whole.width / 2, this.whole.height / 2, this.fitting];
    this.move(0, 0);
  }

  // Shows the first element at a size that can be read, and as many of the others as then fit.
  show(first, ...others) {
    this.scale = Math.max(this.scale, 1);
    this.move(0, 0);
    const margin = 40;
    let { left, right, top, bottom } = first.getBoundingClientRect();
    for (const box of others.map((other) => other.getBoundingClientRect())) {
      const [l, r] = [Math.min(left, box.left), Math.max(right, box.right)];
      const [t, b] = [Math.min(top, box.top), Math.max(bottom, box.bottom)];
      if (r - l > this.canvas.clientWidth - margin || b - t > this.canvas.clientHeight - margin) break;
      [left, right, top, bottom] = [l, r, t, b];
    }
    this.move(...this.offset((left + right) / 2, (top + bottom) / 2));
    // Near the picture's border, show more of the picture and not the blank beside it.
    const inside = (middle, view, whole) => {
      const half = Math.min(view / this.scale, whole) / 2;
      return Math.min(Math.max(middle, half), whole - half);
    };
    this.x = inside(this.x, this.canvas.clientWidth, this.whole.width);
    this.y = inside(this.y, this.canvas.clientHeight, this.whole.height);
    this.move(0, 0);
  }

  onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
    // A pinch on a touchpad comes as a wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) {
      const step = Math.min(Math.max(event.deltaY * pixels, -25), 25);
      this.zoom(Math.exp(-step / 100), this.offset(event.clientX, event.clientY));
    } else {
      this.move(event.deltaX * pixels, event.deltaY * pixels);
    }
  }

  followPointers() {
    const pointers = new Map();
    let travelled = 0;
    this.canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      pointers.set(event.pointerId, event);
      [travelled, this.hasDragged] = [0, false];
    });
    addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      pointers.set(event.pointerId, event);
      const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      const other = [...pointers.values()].find((pointer) => pointer !== event);
      if (other) {
        const factor = distance(event, other) / Math.max(distance(last, other), 1);
        this.zoom(factor, this.offset(other.clientX, other.clientY));
      } else {
        this.move(last.clientX - event.clientX, last.clientY - event.clientY);
      }
      travelled += distance(last, event);
      this.hasDragged = travelled > 4;
    });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, (event) => pointers.delete(event.pointerId));
    }
  }
}
