import { expose } from 'comlink';
import { Host } from './host.ts';

// Each element sends a port of its own.
onmessage = ({ ports: [port] }) => expose(new Host((message) => port.postMessage(message)), port);
postMessage('started');
