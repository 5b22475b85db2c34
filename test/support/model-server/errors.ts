// Each vendor's error replies, as [status, body, headers].
const soon = () => Math.floor(Date.now() / 1000) + 7200;
const anthropic = (type, message) => ({ type: 'error', error: { type, message }, request_id: 'req_scripted' });
const openai = (type, code, message, more) => ({ error: { type, code, message, param: null, ...more } });
const gemini = (code, status, message, details) => ({ error: { code, status, message, details } });
/** Bedrock's wording. */
const DAILY_TOKENS = 'Too many tokens per day, please wait before trying again.';

export const ERRORS = {
  anthropic: {
    401: () => [401, anthropic('authentication_error', 'invalid x-api-key')],
    429: () => [
      429,
      anthropic('rate_limit_error', 'Number of request tokens has exceeded your per-minute rate limit'),
      { 'retry-after': '1' },
    ],
    limit: () => [
      429,
      anthropic('rate_limit_error', "This request would exceed your account's rate limit. Please try again later."),
      {
        'retry-after': '7200',
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': String(soon()),
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
        'anthropic-ratelimit-unified-5h-utilization': '1.0',
        'anthropic-ratelimit-unified-5h-reset': String(soon()),
      },
    ],
    daily: () => [429, { message: DAILY_TOKENS }],
    quota: () => [
      400,
      anthropic(
        'invalid_request_error',
        'Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.',
      ),
    ],
    500: () => [500, anthropic('api_error', 'Internal server error')],
    529: () => [529, anthropic('overloaded_error', 'Overloaded')],
    404: () => [404, anthropic('not_found_error', 'model: no-such-model')],
    overflow: () => [400, anthropic('invalid_request_error', 'prompt is too long: 1250000 tokens > 1000000 maximum')],
  },
  openai: {
    401: () => [401, openai('invalid_request_error', 'invalid_api_key', 'Incorrect API key provided')],
    429: () => [
      429,
      openai('tokens', 'rate_limit_exceeded', 'Rate limit reached on tokens per min. Please try again in 1s.'),
      { 'retry-after': '1' },
    ],
    limit: () => [
      429,
      openai('usage_limit_reached', undefined, 'The usage limit has been reached', {
        plan_type: 'plus',
        resets_at: soon(),
        resets_in_seconds: 7200,
      }),
    ],
    weekly: () => [
      429,
      openai('usage_limit_reached', undefined, 'The usage limit has been reached', {
        plan_type: 'pro',
        resets_at: soon() + 3 * 86400,
      }),
    ],
    daily: () => [429, openai('rate_limit_error', null, DAILY_TOKENS)],
    longwait: () => [429, openai('tokens', 'rate_limit_exceeded', 'Rate limit reached'), { 'retry-after': '7200' }],
    quota: () => [
      429,
      openai(
        'insufficient_quota',
        'insufficient_quota',
        'You exceeded your current quota, please check your plan and billing details.',
      ),
    ],
    500: () => [500, openai('server_error', null, 'The server had an error while processing your request.')],
    529: () => [503, openai('server_error', 'server_is_overloaded', 'The server is overloaded')],
    404: () => [404, openai('invalid_request_error', 'model_not_found', 'The model does not exist')],
    overflow: () => [
      400,
      openai(
        'invalid_request_error',
        'context_length_exceeded',
        'Your input exceeds the context window of this model. Please adjust your input and try again.',
      ),
    ],
  },
  gemini: {
    401: () => [401, gemini(401, 'UNAUTHENTICATED', 'API key not valid. Please pass a valid API key.')],
    429: () => [
      429,
      gemini(429, 'RESOURCE_EXHAUSTED', 'Resource has been exhausted', [
        { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '1s' },
      ]),
    ],
    limit: () => [
      429,
      gemini(
        429,
        'RESOURCE_EXHAUSTED',
        'You have exhausted your capacity on this model. Your quota will reset after 2h0m0s.',
        [
          {
            '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
            reason: 'QUOTA_EXHAUSTED',
            domain: 'cloudcode-pa.googleapis.com',
          },
          { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '7200s' },
        ],
      ),
    ],
    quota: () => [
      429,
      gemini(429, 'RESOURCE_EXHAUSTED', 'You exceeded your current quota', [
        {
          '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
          violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }],
        },
      ]),
    ],
    daily: () => [
      429,
      gemini(429, 'RESOURCE_EXHAUSTED', 'You exceeded your current quota. Please retry in 1.5s.', [
        {
          '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
          violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }],
        },
        { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '1.5s' },
      ]),
    ],
    500: () => [500, gemini(500, 'INTERNAL', 'Internal error encountered.')],
    529: () => [503, gemini(503, 'UNAVAILABLE', 'The model is overloaded. Please try again later.')],
    404: () => [404, gemini(404, 'NOT_FOUND', 'models/no-such-model is not found')],
    overflow: () => [
      400,
      gemini(
        400,
        'INVALID_ARGUMENT',
        'The input token count (1250000) exceeds the maximum number of tokens allowed (1048576).',
      ),
    ],
  },
};
