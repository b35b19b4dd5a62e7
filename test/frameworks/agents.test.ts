import assert from 'node:assert/strict';
import { flowsOf, python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe("a language model's agent", () => {
  const box = useSandbox();

  it('runs its nodes and its tools', async () => {
    const flows = await flowsOf(box, {
      'requirements.txt': 'fastapi\n',
      'schema.sql': 'CREATE TABLE notes (id int);\nCREATE TABLE plans (id int);',
      'app.py': python(`
        from fastapi import FastAPI
        from langchain_core.tools import tool
        from langgraph.graph import StateGraph
        from langgraph.prebuilt import create_react_agent

        @tool
        def forget(db):
            db.execute("DELETE FROM notes")

        def plan(db):
            db.execute("DELETE FROM plans")

        builder = StateGraph(dict)
        builder.add_node("plan", plan)
        graph = builder.compile()
        agent = create_react_agent("model", tools=[forget])
        app = FastAPI()

        @app.post("/agent")
        async def ask(): await agent.ainvoke({})

        @app.post("/graph")
        def run(): graph.invoke({})

        @app.post("/tool")
        def use(): forget.invoke({})
      `),
    });
    assert.deepEqual(flows, ['POST /agent writes notes', 'POST /graph writes plans', 'POST /tool writes notes']);
  });
});
