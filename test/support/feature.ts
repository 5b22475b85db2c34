export const FEATURE_FOLDER = 'docs/F03-video-upload';
export const PROGRESS_FILE = 'docs/prd_progress.json';

export interface FeatureOptions {
  title?: string;
  /** The first criterion, which API-UPLOAD-01 covers. */
  criterion?: string;
  /** Adds the subjective item UI-LOOK-01, with a criterion of its own. */
  manual?: boolean;
  /** The status of F02, on which F03 depends. */
  dependency?: string;
  /** False leaves the progress file out. */
  progress?: boolean;
}

/** A small feature, F03, for a Rig's `files`. Its quality gate fails while a file named `broken` exists. */
export function featureFiles(options: FeatureOptions = {}): Record<string, string> {
  const { title = 'Video Upload', criterion = 'A user can upload a video', manual = false } = options;
  const entry = (name: string, status: string, dependencies: string[]) => ({
    name,
    status,
    dependencies,
    cycles: 0,
    failure_reason: null,
    report_path: null,
    started_at: null,
    updated_at: '2026-01-05T09:00:00Z',
    completed_at: status === 'done' ? '2026-01-05T09:00:00Z' : null,
  });
  const progress = {
    schema_version: 1,
    prd_path: 'docs/PRD.md',
    features: { F02: entry('Accounts', options.dependency ?? 'done', []), F03: entry(title, 'pending', ['F02']) },
  };
  return {
    [`${FEATURE_FOLDER}/spec.md`]: `# Spec: ${title}\n\nVideos are kept on disk, each under an id of its own.\n`,
    [`${FEATURE_FOLDER}/plan.md`]: `# Implementation Plan: ${title}

Keep every file under the data folder.

### Phase 1: Storage

**1. Store** - Write a video to disk.

**2. Index** - Record its id and size.

### Phase 2: Endpoint

**3. Route** - Accept POST /videos.
`,
    [`${FEATURE_FOLDER}/contract.md`]: `# Contract: ${title}

## Prerequisites

- A writable data folder.

## Quality gates

- **Unit tests**: \`sh check.sh\`

## Coverage Manifest

| Criterion | Items |
|---|---|
| ${criterion} | API-UPLOAD-01 |
| An empty file is refused | API-UPLOAD-02 |
${manual ? '| The upload page looks calm | UI-LOOK-01 |\n' : ''}
## HTTP API

Verification mode: send requests to the running server.

### API-UPLOAD-01: A video is stored

- given: a running server
- when: a video is posted to /videos
- then: the answer is 201

### API-UPLOAD-02: An empty file is refused

- given: a running server
- when: an empty file is posted to /videos
- then: the answer is 400
${manual ? SUBJECTIVE : ''}`,
    'check.sh': 'if [ -e broken ]; then echo "the file named broken exists"; exit 1; fi\n',
    'docs/PRD.md': `# Clips

## Features

### F02. Accounts

People sign in with a password.

### F03. ${title}

People send videos from their own computer and find them again later.
`,
    ...(options.progress === false ? {} : { [PROGRESS_FILE]: `${JSON.stringify(progress, null, 2)}\n` }),
  };
}

const SUBJECTIVE = `
## UI

Verification mode: open the page in a browser.

### UI-LOOK-01: The page looks calm

- given: a running server
- when: the upload page is opened
- then: it looks calm
- notes: subjective; a person judges it
`;
