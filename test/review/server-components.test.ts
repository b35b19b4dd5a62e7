import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe("a hook in Next.js's app folder", () => {
  const box = useSandbox();

  it("needs a 'use client' between it and the page", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('next', 'react'),
      'app/page.tsx': `
        import { Beds } from '../ui/beds';

        export default function Home() {
          return <Beds />;
        }
      `,
      'ui/beds.tsx': `
        'use client';
        import { useState } from 'react';
        import { Tap } from './tap';

        export function Beds() {
          const [beds] = useState([]);
          return <Tap beds={beds} />;
        }
      `,
      'ui/tap.tsx': `
        'use client';
        import { useEffect } from 'react';

        export function Tap({ beds }) {
          useEffect(() => {}, [beds]);
          return <button />;
        }
      `,
    });
    assert.deepEqual(await findings({ 'ui/beds.tsx': ["'use client';", ''] }), [
      'error broken-reference ui/beds.tsx @ ui/beds.tsx',
    ]);
    assert.deepEqual(await findings({ 'ui/tap.tsx': ["'use client';", ''] }), []);
    const withHook = [
      'import {',
      "import { useRouter } from 'next/navigation';\nimport {",
      'return',
      'useRouter();\nreturn',
    ];
    assert.deepEqual(await findings({ 'app/page.tsx': withHook }), [
      'error broken-reference app/page.tsx @ app/page.tsx',
    ]);
  });
});
