/** Stands in for the driver's process, and misbehaves on request. */
import process from 'node:process';

process.on('message', ({ job }) => {
  if (job === 'crash') process.kill(process.pid, 'SIGKILL');
  else if (job !== 'hang') process.send({ kind: 'done', memory: [job] });
});
