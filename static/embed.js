// Optional, for a page that embeds a board: fits each board's frame to its rows.
(() => {
  const frames = () => [...document.querySelectorAll("iframe[src*='/embed/']")];
  addEventListener("message", ({ source, data }) => {
    const frame = frames().find((one) => one.contentWindow === source);
    if (frame && Number.isFinite(data?.leaderboardHeight)) frame.style.height = `${data.leaderboardHeight}px`;
  });
  // For the frames that were ready before this script.
  for (const frame of frames()) frame.contentWindow.postMessage("leaderboardHeight", "*");
})();
