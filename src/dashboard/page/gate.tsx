import { keepToken } from "./client.ts";

export function Gate() {
  const enter = (event: SubmitEvent) => {
    event.preventDefault();
    const typed = String(new FormData(event.target as HTMLFormElement).get("token"));
    keepToken(new URLSearchParams(typed.split("#")[1]).get("token") ?? typed);
    location.reload();
  };
  return (
    <main class="gate">
      <img src="page.svg" alt="" width="36" height="36" />
      <h1>This dashboard needs its token</h1>
      <p>
        This browser has no token, or one that is no longer right. Open the link that{" "}
        <code>repo-ai dashboard</code> printed. In a service or a container, its log says where the token is.
      </p>
      <form class="row" onSubmit={enter}>
        <input name="token" type="password" aria-label="Link or token" placeholder="Link or token" required />
        <button type="submit" class="primary">
          Open
        </button>
      </form>
    </main>
  );
}
