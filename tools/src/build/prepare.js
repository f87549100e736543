// npm's `prepare` hook. `npx tepui` links this folder into npx's cache, which fires the hook again at every call.
import { execSync } from 'node:child_process';
import { env } from 'node:process';

if (env.npm_command !== 'exec') execSync('npm run build', { stdio: 'inherit' });
