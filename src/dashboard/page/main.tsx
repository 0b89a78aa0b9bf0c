import { render } from "preact";
import { App } from "./app.tsx";
import { takeTokenFromLink } from "./client.ts";
import { applyTheme } from "./theme.tsx";

takeTokenFromLink();
applyTheme();
// A link pasted into a tab that already shows the page changes only the fragment.
addEventListener("hashchange", () => takeTokenFromLink() && location.reload());
render(<App />, document.body.appendChild(document.createElement("div")));
