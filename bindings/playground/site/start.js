// Starts the page, or says why it cannot. This is a classic script, so that it also runs where
// modules do not.
"use strict";

(function () {
  function fail(reason) {
    const banner = document.getElementById("failure");
    banner.textContent = "The linter could not be loaded. " + reason;
    banner.hidden = false;
    document.getElementById("workspace").hidden = true;
  }

  if (location.protocol === "file:") {
    fail(
      "Browsers do not load modules from a folder. Serve it, as with " +
        "“python3 -m http.server --bind 127.0.0.1”, and open that address.",
    );
  } else if (typeof WebAssembly !== "object" || typeof Worker !== "function") {
    fail("This browser lacks WebAssembly or workers, or has them switched off.");
  } else {
    import("./page/main.js")
      .then((page) => page.start())
      .catch((error) => {
        fail(
          "Reload the page. If that does not help, one of the site's files is missing or " +
            "blocked, or this browser is too old. (" +
            error.message +
            ")",
        );
      });
  }
})();
