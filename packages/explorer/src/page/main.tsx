/** The page's entry point. */
import { render } from 'preact';
import { openAddress } from './address.js';
import { App } from './app.js';

void openAddress().then((opened) => render(<App opened={opened} />, document.body));
