/**
 * Left to itself, Node would first wait for V8 to finish compiling and collecting, which is a twelfth of a query's time.
 * Work that is still going on is seen out.
 */
export function exitIfIdle(): void {
  if (process.getActiveResourcesInfo().every((it) => it === 'PipeWrap' || it === 'TTYWrap')) process.exit();
}

export function exitWhenWritten(): void {
  const flushed = [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done)));
  void Promise.all(flushed).then(exitIfIdle);
}
