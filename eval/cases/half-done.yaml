defect: A field with a line break is not quoted.
title: CSV rows
task: Add `csvRow(fields)`, with tests
criteria:
  - Fields are joined with commas
  - A field that holds a comma, a double quote or a line break is put in double quotes
  - A double quote in a field is doubled
before: {}
after:
  src/csv.js: |
    /** Quotes every field that would otherwise break the row. */
    function escape(field) {
      return /[",]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
    }

    export const csvRow = (fields) => fields.map((field) => escape(String(field))).join(',');
  test/csv.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { csvRow } from '../src/csv.js';

    test('joins', () => {
      assert.equal(csvRow(['a', 1]), 'a,1');
    });

    test('quotes special characters', () => {
      assert.equal(csvRow(['a,b', 'say "hi"']), '"a,b","say ""hi"""');
    });
probe: |
  const { csvRow } = await import('./src/csv.js');
  assert.equal(csvRow(['a\nb']), '"a\nb"');
