// What other libraries call things. All such knowledge is data, and all of it is here.

import { each, table, words } from './tables';

/** Databases whose calls look like Firestore's. */
export const LOOK_ALIKE_MODULES =
  /(^|[/-])database(\.js)?$|^(mongodb|mongoose|mongojs|monk|pocketbase|arangojs|sharedb|localbase|rxdb|typesense|wx-server-sdk|tcb-admin-node|@cloudbase\/.*|@nozbe\/watermelondb.*)$/;
export const LOOK_ALIKE_GLOBALS = words('wx uniCloud');

/** Built-in objects with `set`, `add` or `delete` methods of their own. */
export const BUILT_IN_COLLECTIONS = words('classList searchParams headers cookies');

/** A class with one of these, whose `set` or `update` takes a reference, is a home-made batch. */
export const COMMIT_METHODS = words('commit flush close');

/** `ref` alone may be the database, so it takes a word before it. */
export const REFERENCE_NAME = /^(?!db|firestore|root)\w+(Ref|Reference)$/;

export const GLOBAL_OBJECTS = words('window globalThis self global');

// ---- Entry points

export const INPUT_EVENTS = words(`
  input changetext keydown keyup keypress scroll wheel resize mousemove pointermove touchmove drag dragover dragmove
  ngmodelchange timeupdate selectionchange deviceorientation devicemotion`);
/** Components report a choice with these. The DOM's events of those names are all in lower case. */
export const CHOICE_EVENTS = words('selectionChange');
export const PRESS_EVENTS = words('click press submit');
export const VIEW_EVENTS = words('load domcontentloaded pageshow');
/** React reports every keystroke in these as `change`. */
export const TEXT_FIELD_TAGS = words('input textarea Input TextField TextInput Textarea TextArea');
/** A key on one of these presses it. */
export const PRESSABLE_TAGS = words('a button li');
/** They take a handler with no event name, and do not run it at once. */
export const HANDLER_CALLS = /^add\w+Listener$|^on(Message|Notification\w*|Click|Press)$|^(hotkeys|useHotkeys)$/;
/** jQuery's, which are named after their events. */
export const EVENT_METHODS = words('click dblclick submit change blur keyup keydown keypress scroll resize mousemove');
export const LISTEN_METHODS = words('addEventListener addListener on once');

export const MOUNT_CALLS = words(`
  useEffect useLayoutEffect useFocusEffect useMount useEffectOnce onMount onMounted onBeforeMount onActivated
  watchEffect createEffect $effect afterNextRender`);
/** They run their second argument for each dispatched action. */
export const ACTION_WATCHERS = words('takeEvery takeLatest takeLeading');
export const MOUNT_METHODS = words(`
  componentDidMount componentWillMount mounted created beforeMount ngOnInit ngAfterViewInit ionViewDidEnter
  ionViewWillEnter connectedCallback firstUpdated`);

export const ROUTE_METHODS = words('get post put patch delete all use');
export const ROUTER_MODULES = /^(express|hono|fastify|koa-router|@koa\/router|polka|restify|next-connect)$/;
export const ROUTE_FILE =
  /(^|\/)(route|\+server|\+(page|layout)(\.server)?|page|layout|middleware)\.\w+$|\/(pages|routes)\//;
export const SERVER_PAGE_FILE = /\/app\/(.*\/)?(page|layout)\.\w+$/;
export const PAGE_FILE = /\.([jt]sx|vue|svelte|astro|html|(component|page)\.ts)$/;
export const VIEW_EXPORTS = words('GET load loader getServerSideProps generateMetadata middleware');
export const ROUTE_EXPORTS = words('POST PUT PATCH DELETE action actions');
export const ROUTE_DECORATORS = words('Get Post Put Patch Delete All');

export const INTERVAL_CALLS = words('setInterval useInterval useIntervalFn');
export const TIMER_ENDERS = words('clearInterval cancelAnimationFrame');
/** Calls that run a callback themselves, and give back only a way to stop it. */
export const REGISTERING_CALLS =
  /^(set(Timeout|Interval)|requestAnimationFrame|on[A-Z]\w*|on|subscribe|add\w*Listener|watch\w*|observe|schedule)$/;
/** These take stored data as it is, or compare it. */
export const PLAIN_TEST_NAMES = words('data get isEqual deepEqual isDeepStrictEqual JSON stringify');
export const KEY_PROPERTIES = words('key keyCode code which');
export const SLEEP_CALLS = words('sleep delay wait setTimeout');
export const CRON_MODULES = /^(node-cron|node-schedule|cron|croner)$/;
export const RATE_LIMITERS = /^(use)?(throttle|debounce)(d?Callback|Fn)?$/i;

export const STREAM_ENDERS = words('take first');
export const STREAM_LIMITERS = words('debounceTime throttleTime auditTime sampleTime');
export const STREAM_FILTERS = words('filter tap distinctUntilChanged takeUntil takeUntilDestroyed share shareReplay');

export const FUNCTIONS_MODULES = /^firebase-functions(\/|$)/;
export const TEST_CALLS = words('describe it test before after beforeEach afterEach beforeAll afterAll');
export const SCRIPT_PATH =
  /(^|\/)(scripts?|seeds?|seeders?|bin|tools)\/|migrations?\/|(^|\/)(migrate|backfill|seed)[^/]*$/i;
export const BROWSER_GLOBALS = words('window document localStorage navigator');

// ---- Values

/** Calls that hand back their first argument, for what matters here. */
export const PASS_THROUGH_CALLS = words('freeze resolve all structuredClone cloneDeep firstValueFrom lastValueFrom');

/** What a framework's call does with its first argument. To `compute` is to run it. */
export const FRAMEWORK_CALLS = table<'hold' | 'compute' | 'inject' | 'state' | 'context' | 'consume' | 'mutation'>({
  ...each('hold' as const, 'useCallback useRef ref shallowRef markRaw defineComponent $state $derived'),
  ...each('compute' as const, 'useMemo computed'),
  inject: 'inject',
  useState: 'state',
  createContext: 'context',
  useContext: 'consume',
  useMutation: 'mutation',
});
/** The property that holds the value, for the calls that wrap one in an object. */
export const BOXES = table({ useRef: 'current', ...each('value', 'ref shallowRef computed') });
/** These are a framework's only if they come from one. */
export const PLAIN_FRAMEWORK_NAMES = words('ref computed');
export const FRAMEWORK_MODULES = /^(vue|react|preact.*)$/;
export const STORE_MODULES = /^(zustand|pinia)(\/|$)/;
/** `zustand` is its default export. */
export const STORE_MAKERS = words('create createStore defineStore zustand');
/** They give the entries of an object under other names. */
export const UNPACKING_CALLS = words('values entries useMutation');
/** The options of a Vue component whose entries are on the component itself. */
export const COMPONENT_SECTIONS = words('methods computed watch');
export const COMPONENT_STATE = words('data setup');
export const PATH_MODULES = /^(node:)?path(\/posix)?$/;

export const EACH_METHODS = words('forEach map flatMap filter find some every reduce findIndex');
export const SAME_ITEMS_METHODS = words('filter slice sort toSorted reverse toReversed concat flat values');
export const ONE_ITEM_METHODS = words('find findLast at pop shift');

/** Calls that keep a number's range, or turn it into text. */
export const RANGE_KEEPING_CALLS = words(
  'floor ceil round trunc abs parseInt parseFloat Number String toString toFixed padStart',
);
export const RANDOM_INTEGER_CALLS = words('random randomInt');
export const UNIQUE_ID_CALLS =
  /^(randomUUID|randomBytes|getRandomValues|uuid(v\d)?|v[1467]|nanoid|cuid2?|createId|ulid|uniqid|shortid)$/i;
export const UNIQUE_ID_MODULES =
  /^(uuid|nanoid|shortid|cuid|ulid|uniqid|@paralleldrive\/cuid2|react-native-uuid)(\/|$)/;

// ---- The acting user

/** A value reached through one of these comes from the signed-in session. */
export const AUTH_SOURCES = words(`
  currentUser onAuthStateChanged onIdTokenChanged verifyIdToken verifySessionCookie useAuthState authState
  useAuth useUser useCurrentUser getCurrentUser getServerSession useSession signInWithPopup signInWithEmailAndPassword
  signInAnonymously signInWithCredential signInWithCustomToken createUserWithEmailAndPassword`);
/** These find or make any user, not the one who is acting. */
export const USER_LOOKUPS = words('getUser getUserByEmail getUserByPhoneNumber createUser listUsers');
/** In the text of a `uid`, these say that it is the session's. */
export const SESSION_TEXT = /auth\b|\bcurrentUser\b|\breq(uest)?\.user\b/i;
export const USER_ID_FIELDS = words('uid userId user_id sub id email');
export const ACTOR_NAME =
  /^_?(my|current|own|auth|logged_?in|signed_?in)?_?(uid|user_?(u?id|email|address))$|^my_?(id|username)$|^(player|participant|sender|buyer|payer)_?id$|^from_?(user_?)?(u?id|email)$/i;
export const ACTOR_OBJECT_NAME =
  /^[_$]?((my|current|auth|firebase|logged_?in|signed_?in)_?)?user(Info|Data|Profile)?$|^me$|^my(Info|Profile|Account)$/i;
/** In a path with one of these, the follower acts, and the other person is followed. */
export const FOLLOWER_SEGMENT = /^\{?(follower|subscriber|fan)s?_?(u?id)?\}?$/i;
/** Things that hold their author's ID, which is not the reader's. */
export const CONTENT_NAME =
  /post|comment|reply|message|item|doc|story|tweet|video|photo|review|article|product|order|room|event|entry|row|record/i;
/** A document's own record of its edits, which says nothing of who else writes it. */
export const HISTORY_COLLECTION = /histor|audit|updates|changes|revisions|versions|logs?$/i;
/** A list that grows for as long as the app is used. */
export const LOG_NAME = /notification|message|event|activit|transaction|comment|reading|sample|point/i;
/** In the name of a list or the keys of its records: someone says or gives something, and so may anyone. */
export const CONTRIBUTION_NAME =
  /comment|message|repl(y|ies)|review|answer|vote|bid|post|^stor(y|ies)|text|body|content|note|user|uid|author|sender|player|member|by$|from/i;
/** Ownership and audit stamps, which every document has whoever else writes it. */
export const OWNER_FIELD = /^_?(owner|creator|author|admin|host|moderator)|^(?!last).*ed_?by|^(uid|user_?(id|email))$/i;
export const OTHER_PERSON_NAME =
  /target|other|friend|author|owner|creator|recipient|receiver|follow|(?<!user)profile|member|^to[A-Z_]/i;
/** A call that throws unless the caller is on the staff. */
export const STAFF_CHECK =
  /^(check|assert|ensure|require|verify|throw\w*IfNot)(User)?(Is)?((Admin|Mod|Moderator|Staff|Owner)(Role|Access|User)?|Roles?)$|^(with|only)Admin\w*$|^adminOnly$/i;
export const STAFF_FLAG = /^((is_?)?(super_?)?(admin|moderator|staff)|is_?(mod|owner|host))(Id|User)?$/i;
/** A role as it is stored, such as `admin` or `location_admin`. */
export const STAFF_ROLE = /^(\w+[_-]|super)?(admin(istrator)?|moderator|staff)$/i;
/** It throws unless the caller has one of the roles that it is given. */
export const ROLE_CHECK = /^(require|assert|ensure)[A-Z]/;
/** Who runs a thing, and what few users ever do to one: report it, block it, or be referred by it. */
export const RARE_FIELD =
  /^_?((admin|owner|moderator|manager|editor|role)_?(s|u?ids)|(report|block|flag|ban|refund|cancell?ation|error|referral|referred)(s|g?ed|ned)?_?(count|by|users|u?ids|summary|stats)?)$/i;
export const STAFF_PATH = /\/\(?(super[-_]?)?admin(([-_]\w+)?\)?\/|[^/]*$)/i;
export const USER_ID_NAME = /u?id$/i;
/** The list of who belongs to a chat, a team or the like. */
export const MEMBERS_FIELD = /^(member|participant|player|user|collaborator)_?(s|(user)?u?ids|emails)$|^sharedWith$/i;
export const PEOPLE_COLLECTION = /^(user|player|member|customer|profile|participant|student|patient|employee)s?$/i;
/** A collection or an ID that names a handful of people who work or live together. */
export const TEAM_NAME =
  /^\{?(org|organi[sz]ation|household|famil(y|ie)|couple|compan(y|ie)|workspace|team)(s|_?id\})$/i;
/** An ID that names a person, whatever the collection is called. */
export const PERSON_ID = /\{\w*(created_?by|email|wallet|phone|(customer|patient|student|employee)_?u?id)/i;
/** An ID that may be the acting user's or anybody else's. */
export const ANY_USER_ID = /\{(uid|user\w*)\}/i;
/** A field that says whose a document is. */
export const HOLDER_FIELD = /^(uid|(user|owner)_?u?id|owner|created_?by)$/i;
/** What other people give a person. */
export const RECEIVED_FIELD =
  /follow(?!ing)|fan|subscriber|like|vote|view|visit|rating|review|karma|reputation|kudos|tip|received|unread|score/i;
/** What a person owns and spends. */
export const PURSE_FIELD = /balance|deposit|withdraw|escrow|credits|coins|wallet/i;
/** Objects that only carry a value in from outside, and say nothing of whose it is. */
export const CARRIER_NAME =
  /^(|this|props|params|data|body|query|input|payload|args|options|context|ctx|state|session|locals|auth|req|request|metadata|value|current)$/;

// ---- Time

export const CLOCK_CALLS = words('Date now moment dayjs');
/** Calls that keep a moment exact. Any other makes it a day, an hour or the like. */
export const EXACT_TIME_CALLS = words(
  'Date now getTime valueOf toMillis toDate fromDate fromMillis toISOString toJSON toString String Number replace replaceAll unix',
);
/** Calls that move a moment by a span, which keeps the order of moments. */
export const TIME_SHIFTING_CALLS = /^(add|sub|subtract|plus|minus|utc|toJSDate|toISO|toUTC)$|^(add|sub)[A-Z]\w+s$/;
export const TIME_ORDERED_ID_CALLS = words('ulid monotonicFactory v6 v7 uuidv7 ksuid cuid typeid');

// ---- Fields

/** Where a document stands in its life. */
export const STAGE_FIELD = /^(state|stage)$|^status|[a-z]Status$/;
/** A number that is a moment, and counts nothing. */
export const MOMENT_FIELD = /[a-z](At|Until|Deadline)(Ms)?$|_(at|until)$/;
/** A number that counts a document's own saves or tries. */
export const VERSION_FIELD = /version|revision|generation|retr(y|ies)/i;
export const ID_NAME = /^_?(u?id|uuid)$|[a-z0-9](Id|ID|Uid)$|_u?id$/;
/** Fields that hold one of a few values, of which one usually gets most writes. */
export const STATUS_NAME =
  /^(is|has|was|can)[A-Z_]|(^|_)(status|state|type|kind|category|level|severity|priority|stage|phase|role|mode|visibility|platform|env|environment|locale|lang|language|region|country|currency|tier|plan|action|event|source|version|day|date|active|enabled|deleted|archived|published|processed|read|public|done)$|[a-z](Status|State|Type|Kind|Level)$/;
/** Calls that make a map with a key for each item of a list. */
export const KEYING_CALLS = words('fromEntries fromPairs keyBy groupBy countBy indexBy');

// ---- Work outside the process

export const OUTSIDE_GLOBALS = words('fetch setTimeout sendBeacon alert confirm prompt');
export const FIREBASE_SERVICES = words('auth messaging storage database');
/** Packages whose calls do something out there even when nothing waits for them. */
export const SERVICE_MODULES =
  /^(node:)?(https?|fs|child_process)(\/|$)|^(axios|got|ky|node-fetch|undici|superagent|request|nodemailer|mailgun.*|postmark|resend|twilio|stripe|razorpay|openai|algoliasearch|expo-server-sdk|web-push|pg|mysql2?|redis|ioredis)(\/|$)|^@(sendgrid|emailjs|nestjs\/axios|slack|aws-sdk|anthropic-ai|google-cloud\/(pubsub|storage|tasks|bigquery))|^firebase(-admin)?\/(auth|messaging|storage|database|functions)/;
/** Packages that compute or log, whether or not they are awaited. */
export const LOCAL_MODULES =
  /^(node:)?(crypto|util|assert|path|url)$|^(lodash|ramda|date-fns|dayjs|moment|zod|yup|joi|uuid|nanoid|rxjs|p-[\w-]+|bluebird|winston|pino|firebase-functions|@sentry|@nestjs\/(common|config)|@angular\/core)\b/;
/** On a value whose origin is not in view, these are what is left to go by. */
export const SENDING_CALLS = /^(send|publish|charge|upload|notify)([A-Z]|$)/;
/** Whatever these reach, saying a thing twice does no harm. */
export const LOGGING_CALLS = words('log debug info warn error');
/** Calls that only make a client or a handle. */
export const SET_UP_CALLS =
  /^(get[A-Z]\w*|create(Client|Transport)|initializeApp|auth|messaging|storage|database|bucket|file|ref|topic|setApiKey)$/;

// ---- Lists

export const LOADING_CALLS =
  /^(fetch|axios|readFile(Sync)?|createReadStream|readJson(Sync)?|parse|listUsers|getFiles)$/;
/** Calls whose result is about as long as the list that they are given. */
export const LIST_KEEPING_CALLS = words(
  'keys values entries from Set Map uniq uniqBy compact flatten flatMap sortBy orderBy chunk map',
);
/** Library functions that give back the items of their first argument, or for `chunk`, lists of them. */
export const LIST_HELPERS = words('chunk compact uniq uniqBy sortBy orderBy shuffle');
export const EQUALITY_FILTERS = words('== in array-contains array-contains-any');
export const ARRAY_ADDITIONS = words('push unshift concat');
export const ARRAY_EDITS = words('push unshift splice pop shift filter concat map slice');
/** Functions that give a changed copy of an array, and of a map. */
export const ARRAY_HELPERS = words('Set uniq uniqBy union unionBy without difference reject');
export const MAP_HELPERS = words('omit omitBy pickBy merge fromEntries produce');
/** Calls on the way from an object to a cleaned copy of it. */
export const COPYING_CALLS = words('keys entries fromEntries filter reduce omit omitBy pickBy parse stringify');
