// The navigation and the bar. They are on every page, so this panel also links the pages to the server.

import { connect, SENDING } from "../shared/server.js";
import { noteDrawn, whenReconnected } from "../shared/streamlit.js";
import { listenToTableMenus } from "../shared/table_menu.js";
import { letFingersScrollPastSliders } from "../shared/touch.js";
import { Panel as Blocks } from "./blocks.js";
import { closeMenusWhenLeft, sendTypingWhenLeft } from "./controls.js";
import { follow, startKeeping } from "./keeping.js";
import { markRefusalsSeen, withdrawSeenRefusals } from "./refusals.js";

closeMenusWhenLeft();
letFingersScrollPastSliders();
listenToTableMenus();
sendTypingWhenLeft();
startKeeping();
for (const name of ["pointerdown", "keydown", "input", "change"]) addEventListener(name, markRefusalsSeen, true);
addEventListener(SENDING, withdrawSeenRefusals);
// A file that is dropped beside its target would replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
  });
}

export class Panel extends Blocks {
  /** @param {any} plotly @param {HTMLElement} root @param {(change: object) => void} send */
  constructor(plotly, root, send) {
    super(plotly, root);
    this.redraw = () => {
      if (root.isConnected) send({ at: performance.now() });
    };
    // Another tab may have changed the settings meanwhile.
    addEventListener("focus", this.redraw);
    // Streamlit does not draw again when it reconnects, although the server may have restarted without the data.
    whenReconnected(this.redraw);
  }

  /** @param {{html: string, version: number, connection: import("../shared/server.js").Connection}} data */
  update(data) {
    noteDrawn(data.connection.route);
    connect(data.connection, this.redraw);
    follow(data.connection, this.redraw);
    super.update(data);
  }
}
