import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { printable } from '../text/escape.ts';
import { releaseFinalizersCommand } from './release-finalizers.ts';
import { serveCommand } from './serve.ts';

export function createProgram(): Command {
  const program = new Command('poolguard')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) => write(errorLine(text.trim().replace(/^error: /, ''))),
    });
  for (const command of [serveCommand(), releaseFinalizersCommand()]) {
    program.addCommand(command.copyInheritedSettings(program));
  }
  return program;
}

export function errorLine(message: string): string {
  return `poolguard: ${printable(message.replaceAll('\n', ' '))}\n`;
}
