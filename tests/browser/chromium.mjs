// Runs the tests that use Chromium in one process, so that they share the browser and their recordings.
import "./processes.test.mjs";
import "./timeline.test.mjs";
import "./flames.test.mjs";
import "./address.test.mjs";
import "./comparison.test.mjs";
import "./content.test.mjs";
import "./phone.test.mjs";
