import * as z from 'zod';
import { runGit } from '../../platform/git';
import { inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';

export const branches = defineOperation({
  description: "The branches of the project's repositories, the latest first.",
  input: z.object({}),
  async run({ project }) {
    const options = ['--sort=-committerdate', '--count=200', '--format=%(refname:short)', 'refs/heads', 'refs/remotes'];
    const lists = await Promise.all(
      project.repositories.filter(({ isGit }) => isGit).map(({ root }) => runGit(root, 'for-each-ref', options)),
    );
    return { items: [...new Set(lists.flatMap((list) => list.split('\n')))].filter(Boolean) };
  },
  render: ({ items }) => items.map((name) => `- ${inlineCode(name)}`).join('\n'),
});
