#!/usr/bin/env node
import { startCommand } from './start_command.js';

startCommand(process.argv.slice(2));
