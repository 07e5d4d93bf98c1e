import { posix } from 'node:path';
import { quote } from '../../text/escape.ts';
import { invalid, suspect, type Fault } from '../fault.ts';

// All but the first two are links into /var.
const WRITABLE = ['/etc', '/var', '/usr/local', '/opt', '/home', '/root', '/srv', '/mnt'];
const READ_ONLY = ['/usr', '/bin', '/sbin', '/lib', '/lib64', '/sysroot', '/ostree'];
const VOLATILE = ['/run', '/tmp', '/media', '/proc', '/sys', '/dev'];

const FORCE_FILE = '/run/machine-config-daemon-force';
/** Files that a node needs in order to rejoin the cluster, and that MCO writes itself. */
const VITAL = [
  '/etc/kubernetes/kubelet.conf',
  '/etc/kubernetes/kubeconfig',
  '/etc/crio/crio.conf',
  '/etc/crio/crio.conf.d/00-default',
  '/etc/systemd/system/kubelet.service',
  '/etc/NetworkManager/conf.d/20-keyfiles.conf',
  '/usr/local/bin/configure-ovs.sh',
];

/** Ignition's demands on the path of any file, directory or link. Spec 2 only wants it absolute. */
export function pathSyntaxFaults(path: string | undefined, field: string, major: number): Fault[] {
  const fix = 'Write an absolute path with no "//", ".", ".." or trailing slash.';
  if (!path) return [invalid(field, 'is missing', fix)];
  const clean = posix.resolve('/', path);
  if (path === clean || (major === 2 && path.startsWith('/'))) return [];
  const problem = path.startsWith('/') ? 'is not in its simplest form' : 'is not absolute';
  const hint = isUnder(WRITABLE, clean) ? `Write ${quote(clean)}.` : undefined;
  return [invalid(field, problem, fix, { value: path, hint })];
}

/** Whether a node can take a file there. */
export function locationFaults(given: string, field: string): Fault[] {
  const path = posix.normalize(given);
  if (path === FORCE_FILE) {
    const fix = 'Create it on the node itself, with oc debug.';
    return [
      invalid(field, 'is a file that MCO refuses to write', fix, {
        value: given,
        inPlaceOnly: true,
      }),
    ];
  }
  if (VITAL.includes(path)) {
    const fix = 'Prefer a KubeletConfig, a ContainerRuntimeConfig or a drop-in file.';
    return [
      suspect(field, 'replaces a file that the node needs to rejoin the cluster', fix, given),
    ];
  }
  if (isUnder(WRITABLE, path)) return [];
  const fix = 'Write under /etc, /var or /usr/local instead.';
  if (isUnder(READ_ONLY, path)) {
    const problem = 'is read-only on CoreOS, so each node would fail after its drain';
    return [{ type: 'read-only', field, problem, fix, value: given, hint: writableTwin(path) }];
  }
  const problem = isUnder(VOLATILE, path)
    ? 'does not survive a reboot'
    : 'is not writable on stock CoreOS';
  return [suspect(field, problem, fix, given)];
}

function isUnder(folders: readonly string[], path: string): boolean {
  return folders.some((folder) => `${path}/`.startsWith(`${folder}/`));
}

function writableTwin(path: string): string | undefined {
  const twin = path
    .replace(/^(?:\/usr)?\/(s?bin)\//, '/usr/local/$1/')
    .replace(
      /^(?:\/usr)?\/lib\/(systemd\/system|udev\/rules\.d|(?:sysctl|modprobe|modules-load|tmpfiles)\.d)\//,
      '/etc/$1/',
    );
  return twin === path ? undefined : `Write it to ${quote(twin)} instead.`;
}
