// Starts the page, once every other script has loaded.
"use strict";

actions.start();
