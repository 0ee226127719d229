#!/usr/bin/env node
import { startCommand } from './start_command.js';

startCommand(['dxc', ...process.argv.slice(2)]);
