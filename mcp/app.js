// The App's side of the MCP Apps protocol: greet the host, then show each result that it passes on.
(() => {
  const main = document.querySelector('main');
  const post = message => parent.postMessage({jsonrpc: '2.0', ...message}, '*');
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const caveats = (heading, texts) => element('aside', {className: 'caveats'},
    element('strong', {}, heading), element('ul', {}, ...texts.map(text => element('li', {}, text))));

  // An error has no page, and a host may strip _meta. The text and the picture then say what they can.
  const showContent = content => {
    const text = content.find(part => part.type === 'text')?.text ?? 'The client passed on no answer.';
    const image = content.find(part => part.type === 'image');
    let answer;
    try {
      answer = JSON.parse(text);
    } catch {
      answer = {error: {message: text}};
    }
    if (answer.error) return main.replaceChildren(caveats('Not answered', [answer.error.message]));
    main.replaceChildren(caveats('Before you rely on this', [
      ...answer.freshness.map(read => `${read.entity} is a snapshot of ${read.snapshotAt}.`),
      ...answer.notices.map(notice => notice.message),
      ...answer.chart.caveats,
    ]));
    if (image) main.append(element('img', {alt: answer.chart.title, src: `data:image/png;base64,${image.data}`}));
  };

  const follow = context => {
    if (context?.theme) document.documentElement.dataset.theme = context.theme;
  };
  const handlers = new Map(Object.entries({
    'ui/notifications/tool-result': result => {
      const page = result._meta?.['candor/page'];
      if (page) main.innerHTML = page;
      else showContent(result.content ?? []);
    },
    'ui/notifications/tool-cancelled': () => main.replaceChildren(caveats('Not answered', ['The call was cancelled.'])),
    'ui/notifications/host-context-changed': follow,
    'ui/resource-teardown': () => {},
    'ping': () => {},
  }));

  addEventListener('message', ({source, data}) => {
    if (source !== parent || data?.jsonrpc !== '2.0') return;
    if (data.method === undefined) {
      follow(data.result?.hostContext);
      post({method: 'ui/notifications/initialized'});
      new ResizeObserver(() => post({method: 'ui/notifications/size-changed', params: {height: Math.ceil(main.getBoundingClientRect().height)}})).observe(main);
      return;
    }
    const handle = handlers.get(data.method);
    handle?.(data.params);
    if (data.id !== undefined) post(handle ? {id: data.id, result: {}} : {id: data.id, error: {code: -32601, message: 'Method not found'}});
  });
  post({id: 1, method: 'ui/initialize', params: {protocolVersion: '2026-01-26', appInfo: {name: 'candor', version: '1'}, appCapabilities: {}}});
})();
