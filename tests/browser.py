"""Opening a page in headless Chromium, which is allowed no network."""

import html
import json
import re
import subprocess

from support import needs_program

needs_chromium = needs_program("chromium")
# The policy turns any request for something outside the page into an event, and stops it.
PROBE = """<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'nonce-probe'">
<script nonce="probe">
const faults = [];
addEventListener("error", event => faults.push(event.message || event.target.outerHTML), true);
addEventListener("securitypolicyviolation", event => faults.push(event.blockedURI));
addEventListener("load", () => {
  document.querySelectorAll("details").forEach(each => each.open = true);
  setTimeout(() => {
    const widths = [...document.images].map(image => image.naturalWidth);
    const bold = [...document.querySelectorAll("b")].map(each => each.innerText);
    document.documentElement.textContent =
      "FOUND" + JSON.stringify({faults, widths, bold, text: document.body.innerText}) + "FOUND";
  }, 500);
});
</script>"""


def opened(page, folder):
    """The page's errors and outside requests, its pictures' widths, and its text as shown."""
    (folder / "page.html").write_text(page.replace("<head>", f"<head>{PROBE}", 1))
    options = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={folder}/profile"]
    options += ["--disable-background-networking", "--no-proxy-server"]
    options += ["--host-resolver-rules=MAP * ~NOTFOUND", "--virtual-time-budget=5000"]
    dump = subprocess.run(
        ["chromium", *options, "--dump-dom", (folder / "page.html").as_uri()],
        capture_output=True,
        text=True,
        check=True,
        timeout=300,
    ).stdout
    return json.loads(html.unescape(re.search("FOUND({.*})FOUND", dump, re.S)[1]))
