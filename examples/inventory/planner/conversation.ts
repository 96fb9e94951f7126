import type { Model } from '../model';

export type Prompt = Parameters<Model['doGenerate']>[0]['prompt'];

export interface Turn {
  tool: string;
  input: Record<string, unknown>;
  /** What the tool answered, in the words that any model gets. */
  said: string;
}

export interface Conversation {
  instructions: string;
  goal: string;
  turns: Turn[];
}

export function readConversation(prompt: Prompt): Conversation {
  const conversation: Conversation = { instructions: '', goal: '', turns: [] };
  let input: Turn['input'] = {};
  for (const message of prompt) {
    if (message.role === 'system') conversation.instructions += message.content;
    else
      for (const part of message.content) {
        if (part.type === 'text' && message.role === 'user') conversation.goal += part.text;
        if (part.type === 'tool-call') input = part.input as Turn['input'];
        if (part.type === 'tool-result') {
          const said = 'value' in part.output ? String(part.output.value) : '';
          conversation.turns.push({ tool: part.toolName, input, said });
        }
      }
  }
  return conversation;
}

/** The rest of the last line that starts with `label`. */
export function lineOf(text: string, label: string): string | undefined {
  const line = text.split('\n').findLast((each) => each.startsWith(`${label}: `));
  return line?.slice(label.length + 2);
}
