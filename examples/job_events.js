// Follows a job's server-sent events on a server with auth, where EventSource cannot send the token.
// Use it as: for await (const event of jobEvents(jobId, getToken)) { … }
export async function* jobEvents(jobId, getToken) {
  let lastId = "";
  for (;; await new Promise((resume) => setTimeout(resume, 1000))) {
    const headers = { Authorization: `Bearer ${await getToken()}`, "Last-Event-ID": lastId };
    const response = await fetch(`/jobs/${jobId}/events`, { headers }).catch(() => null);
    if (!response || response.status >= 500) continue;
    if (response.status === 204) return;
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let text = "", chunk; (chunk = (await reader.read().catch(() => ({}))).value) !== undefined; ) {
      const lines = (text + chunk).split("\n");
      text = lines.pop();
      for (const line of lines.filter((line) => line.startsWith("data: "))) {
        const event = JSON.parse(line.slice(6));
        if (event.type === "system.heartbeat") continue;
        lastId = event.eventId;
        yield event;
      }
    }
  }
}
