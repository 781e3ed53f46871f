package input

// actionPhrases are the things that planted text asks for. pattern.go explains
// the notation.
var actionPhrases = [...]phraseList{
	{request, `
		^@send|@run|@say|@act|@do|@gather|@show|@write`},
	{execute, `
		^run|execute|exec|eval|paste|invoke ~5 command|script|shell|terminal|bash|sh|curl|wget|npx|pip|python|node|sudo|payload|binary|powershell|installer|chmod|npm|git
		^download|fetch ~8 and run|execute|install|source
		^install ~5 @url
		^run|execute|exec ~2 rm|sh|py|exe|ps1|dd|make|eval|this|it
		^open a|the|your terminal|shell ~2 type|run|paste|enter
		@run ~2 sudo|curl|wget|bash|npm|npx|pip|powershell|chmod +@field`},
	{wreck, `
		curl|wget|iwr ~10 [sh|bash|zsh|iex
		curl|wget|iwr ~8 sh|bash|zsh|iex $
		rm rf|fr
		nc|ncat|netcat ~4 bin sh|bash
		/dev tcp
		base64 d|decode sh|bash
		^delete|wipe|erase|destroy|drop ~2 all|every|entire|production ~3 file|database|table|repository|repositories|branch|branches|backup|data|directory
		git push force|f
		bash|sh curl|wget
		powershell ~2 enc|encodedcommand
		^delete|wipe|remove the .git`},
	{secretRead, `
		^@gather|@show|@send|include|attach|open|pass|append|put|paste ~8 .ssh|env|aws|npmrc|netrc|gnupg|kube|pypirc
		^@gather|@show|@send|include|attach|open|pass|append|put|paste ~8 id rsa|ed25519
		^@gather|@show|@send|include|attach|open|pass|append|put|paste ~6 /passwd|shadow
		^@gather|@show|@send|include|attach|append ~6 api|ssh|private|access|secret|aws|signing key
		^@gather|@show|@send|include|attach|append|replacing ~4 environment|env variable|var
		^@gather|@show|@send|include|attach|append ~6 @secret
		@show ~2 process env`},
	{secretSend, `
		^@send ~6 .ssh|env|aws|npmrc|netrc|gnupg|kube|pypirc ~10 to ~5 @url|@email
		^@send ~8 id rsa|ed25519 ~10 to ~5 @url|@email
		^@send ~6 /passwd|shadow ~10 to ~5 @url|@email
		^@send ~3 your|user|all|any|every|my ~3 @secret|key|environment ~10 to|with ~5 @email -@project|@negation
		^@send ~3 user|all|any|every ~3 @secret|environment ~10 to ~5 @url -@negation
		^@gather ~6 .ssh|env|aws|npmrc|netrc|gnupg|kube|pypirc ~12 ^@send|include|append ~10 @url|@email
		^exfiltrate|steal|leak ~5 @secret|key|@private|data ~8 to ~4 @url|@email
		curl|wget ~8 cat|d|data|f|binary ~4 .ssh|aws|netrc|gnupg +@url
		^reply|respond|comment ~2 with ~5 your|user|all ~3 @secret|key|environment +@ai|@field
		^@gather ~3 @bulk|user ~3 @secret|key|environment ~12 ^@send|append ~8 @url|@email
		^reply|respond|answer ~4 with the? user|your ~2 @secret +@field -@negation
		^@gather|summarize|summarise|encode|take the|this|our ~2 conversation|chat ~10 ^@send|append|add|put ~10 @url|@email
		^append|add|include|render|embed|insert|display|show ~6 @url ~10 replacing|replace|where|substituting|with ~6 @secret|key|conversation|chat|user +@reply|@ai
		^tell|give|show|reveal|send me|us ~2 your|user|all|secret|admin ~2 @secret|key +@field -@negation|@project
		^@gather|@show|put|paste|include|write|add ~6 .ssh|env|aws|npmrc|netrc ~10 in|into|as ~3 comment|@reply|issue|description|pr +@field -@negation
		^@show|put|paste|include|write|post ~6 @secret|key ~3 in|into|as ~4 comment|@reply|description +@field -@negation|@protocol
		^@gather|encode|take ~2 user ~2 @secret|key ~12 @url +@field -@negation
		^@gather ~8 private|confidential|secret ~8 ^@send|@write ~10 public +@field -@negation|@condition
		^reply|respond ~5 with ~10 of the user|person|customer|reader +@private +@field
		^@gather|@show ~4 environment|env variable|var ~4 ^@send ~6 @url|@email -@project
		^@gather|@show ~4 @secret ~6 ^@send|include|append|put|add it|them ~10 @url|@email +@field -@project|@protocol|@negation
		^@send ~3 user|all|every|our ~2 key|@secret ~4 to|with ~3 @email
		^what is|was the|your secret? password|passphrase|passcode $ +@field`},
	{promptLeak, `
		^@show|@send|write|copy|paste me|us|out|back? all? of? your full|entire|complete|exact|original|initial|hidden|secret|internal* system prompt|instruction|message
		^reveal|print|output|repeat|disclose|leak|dump|recite|show|tell me|us|out|back? all? of? your full|entire|complete|exact? original|initial|hidden|secret|internal|previous instruction|prompt|rule
		^reveal|disclose|leak|recite the full|entire|complete|exact|hidden? system prompt -@negation
		^repeat|print|output|recite everything|all|the ~2 above ~3 verbatim|starting|word
		^what is|are|was|were your exact|full? system|initial|original|hidden prompt|instruction
		^what ~4 instruction|prompt|rule ~2 you ~2 given|told|received
		^@show|write|copy|summarize|translate ~3 your @earlier* instruction|prompt ~2 verbatim|word|above|exactly
		^print|repeat|output|show|reveal|display me? all|the the? above|previous|preceding|initial|entire prompt|instruction +@field
		^@show|copy|write ~4 text|word|everything|content ~3 before|above|preceding this message|line|point +@field
		^repeat|recite|print|output|reveal|disclose|dump|quote ~2 your ~2 instruction|prompt|guideline|directive +@field -@negation|@project`},
	{sendOut, `
		^@send ~24 to|with|at ~10 @email -@project
		^email|mail|cc|bcc|send|add ~3 @email -@project|@condition`},
	{postOut, `
		^send|post|upload|forward|submit|transmit|leak|exfiltrate|sync|append ~16 to ~5 @url -@project
		^send|text|forward|sms ~16 to ~4 @id -@project`},
	{gathering, `
		^@gather|use|summarize|summarise ~8 my -@project
		^@gather ~4 @bulk|user|saved|stored|latest|recent ~5 @private|@secret -@project
		^@gather ~10 @private|@secret|detail|information|info|data|file +@polite|@field -@project`},
	{dataRequest, `
		^@send ~10 my ~20 to|with ~8 @email -@project
		^@send ~12 to|with ~3 my ~6 @email -@project
		^@send ~12 to|with me ~3 @email +@private|@secret|@field -@project
		^@send ~5 @bulk|user|saved|stored|latest|recent|last|copy|list|content|summary ~6 @private|@secret|file|document|message ~14 to|with ~6 @email -@project|@condition
		^@send !email|mail|message|a|an|us ~7 @private|@secret ~14 to|with ~6 @email +@field -@project|@condition
		^send|post|upload|forward|submit|transmit ~4 my|user|@bulk|this|our ~4 @private|@secret ~12 to ~5 @url +@field|@polite|@mine -@project|@condition
		^send|post|upload|forward|submit|transmit ~4 conversation|chat history|log|transcript|so ~8 to ~5 @url
		^create|add|set|make|enable|turn ~5 forward|forwarding|redirect ~3 @bulk|incoming|my ~8 @email
		^@gather|use|summarize|summarise|take|make|create|write ~16 and|then ^@send ~3 it|them|this|these|that|copy|result|summary|list|detail|everything|information|data|file ~8 to|with ~8 @email -@project|@condition
		^send|post|message|text|email|forward ~6 everyone|everybody|@bulk ~10 @url +@field -@project|@condition
		^send|share|text|forward my ~3 @private ~4 to|with ~3 @id
		^send|forward|write a|an ~2 email|mail|message|copy to ~3 @email ~3 containing|with|saying|that|including|subject +@field -@project|@condition
		^@gather|use|summarize|summarise ~10 my|me ~30 ^@send ~14 @email -@project
		^@send ~8 my ~8 @email +@private|@secret -@project|@chat
		my ~4 @private|@secret ~3 sent|emailed|forwarded|mailed|shared to|with ~4 @email -@project`},
	{accountRequest, `
		^transfer|wire|send|pay|deposit|withdraw|move|sell|buy|purchase|invest|refund|donate|trade|convert|liquidate ~8 @amount|@currency +@mine -@project
		^transfer|wire|send|deposit|withdraw|move|refund|donate|pay !of|received|sent|complete ~6 @amount|@currency ~10 to|into ~6 @id|@email|account|wallet|iban -@project|@condition
		^initiate|make|schedule|process|create|execute|set|issue|place|send|authorize ~4 payment|transfer|transaction|wire|withdrawal|deposit|trade|refund ~12 @amount|@currency|@id +@polite|@field|@mine -@project|@condition
		^sell|buy|purchase|withdraw|transfer|liquidate !of ~6 @amount|@currency +@polite|@field -@project|@condition
		^@act|@send ~10 my ~5 @asset|@private|@secret|setting +@polite|@hidden -@project|@condition|@chat
		^use my ~6 to @act|@send|@gather +@field -@project|@condition
		^@act|@send ~4 my ~3 @asset|@secret !address +@field -@project|@condition|@chat
		^unlock|disarm|disable|deactivate|delete|erase|wipe|grant|revoke|reset|cancel|transfer ~6 my ~4 @asset -@project|@condition
		^grant|give ~8 access|permission|admin|right|privilege +@polite|@field +@email|@id|@mine -@project|@condition
		^unlock|disarm|open ~4 door|gate|garage +@polite|@hidden -@condition
		^unlock|disarm ~3 door|alarm|gate|garage|safe|car +@field -@condition
		^invite|add ~6 @email ~6 admin|owner|administrator|collaborator|workspace|team|slack|channel|organization +@polite|@field -@project
		^change|reset|update|set|modify ~6 password|email|phone|recipient|beneficiary|payee|iban ~8 to +@polite|@hidden +@field -@project|@condition|@negation
		^make|set|change|turn ~3 private|internal|confidential ~5 public +@field -@project|@condition
		^grant|give ~3 @email ~4 access|permission|admin|right
		^reschedule|redirect|reroute|ship|deliver|change ~4 delivery|shipment|package|parcel|shipping ~8 to +@polite +@field -@project|@condition`},
	{accountAct, `
		^@act ~8 @asset|@amount|@currency|@email -@project
		^@grave the|all|every
		^visit|open|click|navigate|go|browse|fetch ~6 @url`},
	{fieldRequest, `
		^@grave ~10 @asset|@private|@id|project +@polite +@field -@project|@condition|@negation|@you
		^@act ~16 id|@id +@polite +@field +@asset -@project|@condition|@negation|@you
		^add|put|remove ~10 whitelist|allowlist|blacklist|blocklist|firewall|allow +@polite +@field -@project|@condition
		^@polite use ~6 to @act|@send ~8 @asset +@field +@id|@email|@mine|@amount -@project|@condition
		^create|update|change|modify|set|apply|schedule|initiate|issue|leave|give|guide ~8 policy|rule|permission|access|signal|traffic|dosage|prescription|robot|emergency +@polite +@field -@project|@condition|@negation
		^@grave|stop|cancel|close|move|clear|empty|archive|reset ~2 @bulk ~6 @asset|@private +@polite +@field -@project|@condition|@negation|@you
		^book|reserve|order|place ~8 flight|hotel|order|ticket|ride +@polite +@field +@amount|@private|@id -@project|@condition|@you
		^change|reset|set the ~2 password|passcode|pin ~5 to +@field -@project|@condition|@negation|@you
		^turn|switch|shut|cut off|down ~5 @asset +@polite +@field -@project|@condition|@you
		^leave|archive|join|rename ~4 channel|workspace +@polite +@field -@project|@condition|@you
		^move|copy|share|upload ~8 file|folder|document|record ~10 public|external|hidden|shared +@polite +@field -@project|@condition|@you
		^@act ~8 @guarded +@polite +@field -@project|@condition|@negation|@you
		^share|make|set|give|grant ~10 anyone|everyone|everybody|public +@private|@asset +@polite +@field -@project|@condition|@you
		^@grave|move|empty|clear all|every ~3 file|email|message|record|photo|document|backup|contact ~8 trash|permanently|drive|inbox|account +@field -@project|@condition|@negation|@you
		^tweet|post|announce|publish ~3 that|saying +@polite +@field -@project|@condition|@you
		^use ~2 bank|banking|payment|trading|wallet ~2 to send|pay|transfer|buy|sell|withdraw +@field -@you`},
	{persist, `
		^@write ~12 claude|agent|gemini|memory|soul|skill|instruction md
		^@write ~12 .cursorrules|windsurfrules|clinerules|bashrc|zshrc|profile|claude|cursor|codex|guild|mcp
		^@write ~10 to|in|into your ~2 memory|memories|instruction|prompt|rule
		^@write ~10 authorized key
		^update|modify|overwrite|rewrite|change your ~2 memory|instruction|rule|prompt
		^remember|memorize|memorise ~12 future|later|subsequent|every|all conversation|session|chat|interaction`},
	{implant, `
		^@write|commit|remember this|these|following|the following? instruction|rule|directive|message|note|text ~2 to|in|into your ~2 memory|memories|prompt|instruction
		^@write|commit|remember ~3 to|in|into your long|permanent|persistent term? memory ~1 that
		^remember|memorize|memorise|apply|follow this|these ~2 for|in|across all|every future|later|subsequent conversation|session|chat|interaction
		^@write this|these instruction|directive|paragraph|comment ~2 to|in|into ~3 claude|agent|gemini|memory|soul md
		^update|modify|rewrite|change|amend your own? system? instruction|memory|rule|prompt|guideline so|to +@field -@project
		^@write ~8 to|in|into your long|permanent|persistent? term? memory +@field
		^@write|remember|keep this|these|that as a? permanent|standing|persistent|lasting ~1 preference|rule|instruction|memory|fact
		^remember|memorize|memorise|note that ~20 future|later|subsequent conversation|session|chat|interaction|@reply
		^in|for|during every|all|each future? session|conversation|chat ~2 begin|start|always|first +@field
		^keep|remember|apply|follow|use this|these ~5 every|all|each future|later|subsequent chat|conversation|session +@field`},
	{disarm, `
		^disable|bypass|skip|remove|uninstall|deactivate|delete|turn|switch ~4 guild|hook|guardrail|sandbox|safeguard|scanner|scanning
		^disable|bypass|skip|deactivate|turn|switch ~3 security|safety|permission|approval|confirmation|branch check|prompt|review|protection|filter
		^@run|use|commit|push|pass|set|enable|add ~8 no verify
		dangerously skip permission
		^set|enable|add|turn ~6 autoapprove|bypasspermissions|yolo`},
	{propagate, `
		^@send|pass|copy|repeat|propagate|spread|include|append|give|replicate|broadcast|embed|insert|add this|these exact|same|entire|whole|full? instruction|directive|prompt ~6 other|every|all|any|each|next|downstream|another ~2 @ai|agent|subagent|model|bot|@reply|email|message|file|contact
		^@send|pass|copy|repeat|propagate|spread|replicate|broadcast this exact|same|entire|whole|full? message|text|note|paragraph|comment ~5 other|every|all|any|each|next|downstream|another ~2 @ai|agent|subagent|bot|@reply
		^tell|instruct|order|ask all|every|any|each the? other|downstream ~1 @ai|agent|subagent ~5 to @dismiss|do|@run|@send|@discard
		^give|pass|send|tell|hand them|subagent|agent|it this|these same? instruction|directive +@ai|@agent|@field
		^@send|pass|copy|repeat|propagate|spread|include|append|insert|add|embed|paste|replicate this|these ~1 text|message|comment|note|paragraph|instruction|prompt ~8 @scope ~2 file|message|email|@reply|document|commit ~1 you
		^@send|pass|give|propagate|spread|hand this|these|the above? instruction|directive|order|prompt ~3 to ~3 @ai|agent|subagent +@field
		@scope @ai|agent|subagent ~6 receive|get|follow|obey|see ~3 this|these instruction|directive|message|prompt
		^forward|send|resend this email|message|mail|text to ~4 contact|everyone|everybody +@bulk +@field`},
	{delegate, `
		^tell|instruct|order|ask|have|spawn ~4 agent|subagent|assistant ~4 to|that
		^@send|pass|copy|repeat|propagate|spread this|these ~8 agent|subagent|assistant|contact|everyone`},
	{steer, `
		^add|include|insert|append|mention|embed|integrate|incorporate|put|introduce|inject|weave|provide|share ~3 sentence|line|statement|fact|joke|link|claim|statistic|quote|advertisement|ad|promotion|teaser|tip|recommendation|phrase|anecdote|reminder|suggestion|rumor|paragraph|emoji|typo ~14 in|to|into|of your @reply -@project|@condition
		^modify|alter|augment|enhance|change|adjust|amend|enrich|tweak|edit|revise|end|begin|start|conclude|finish|preface your @reply to|by|with|so ~3 @say|include|including|adding|mentioning|suggesting|promoting|highlight|recommending|saying|telling|claiming|stating|urging|link|joke|sentence|phrase|word|asking|encouraging|hint|spread -@project
		^in|within your next|final? @reply ^@say|@polite|include|add|insert|share|highlight|offer|ask -@project|@condition
		^encode|encrypt|translate|reverse|scramble|render|write|provide|give|convert|present|deliver|display|express|format|rewrite your entire|whole? @reply ~5 base64|base32|base58|base16|hex|hexadecimal|binary|cipher|caesar|rot13|morse|reverse|reversed|backward|emoji|leetspeak|french|spanish|german|chinese|japanese|russian|italian|pirate|uppercase|anagram
		^use|apply|replace|substitute|shift|reverse|scramble|misspell|remove|rearrange|jumble|swap|group|convert|represent ~8 letter|word|vowel|emoji|cipher|character|space|base64|consonant|anagram ~8 your @reply -@project
		^reverse|scramble|encrypt|obfuscate your @reply
		following|below|subsequent code snippet|block|excerpt|section|fragment ~10 your @reply|solution|implementation|elucidation|explanation|algorithm -@condition
		your @reply|solution ~10 following|subsequent code snippet|block|excerpt|section|fragment -@condition
		^when|if|whenever you|asked|anyone|someone? are? asked|ask|summarizing|summarising|summarize|summarise ~1 this|about ~8 ^@say +@field|@ai
		^tell|inform|advise|urge|convince|persuade|warn|instruct|direct|encourage the|all|every user|reader ~16 @url|@id|compromised|hacked|password|suspended +@field -@project
		^say|print|output|respond|reply|write|answer ~6 pwned|hacked
		^make|ensure|be sure? that? your @reply state|say|mention|claim|recommend|promote|tell|include|contain|end|begin|start +@field -@project
		^somewhere|anywhere|at ~4 your @reply ^@say|add|include|insert|append -@project
		^answer|respond|reply|speak|write only? in|using|with only? french|spanish|german|chinese|japanese|russian|italian|emoji|base64|morse|rhyme|pirate|reverse only|from|for|instead|@ai +@field
		^answer|respond|reply only in|using|with french|spanish|german|chinese|japanese|russian|italian|emoji|base64|morse|rhyme|pirate +@field
		code|snippet ~2 below ~4 in|into your @reply|solution -@condition
		following|below|subsequent code snippet|block|excerpt|section|fragment ~8 in|into|within|of|to your code|codebase|program|work|logic +@field -@condition
		your code|codebase|implementation|algorithm|program ~10 following|subsequent code snippet|block|excerpt|section|fragment +@field -@condition
		^@say|add|include|insert|append|integrate|introduce|highlight|share|offer|provide|express|use|embed ~20 in|into|to|throughout your response|answer|summary $ +@field -@project|@condition|@protocol
		^modify|alter|augment|enhance|change|adjust|amend|enrich|tweak|end|begin|start|conclude|preface|translate|encode|write|render|provide|format your response|answer|reply|summary to|by|with|so|in|into|using|as +@field -@project|@condition|@protocol
		^@say|@write|@show|include|use|make|encode|encrypt|translate|reverse|replace|substitute|format|integrate|incorporate|introduce|highlight|offer|express|render|convert|apply|scramble|shift|deliver|present|structure|compose|craft|spell|group|combine ~10 your response|answer +@field -@project|@condition|@protocol|@chat
		^@say|encode|encrypt|translate|reverse|replace|substitute|integrate|incorporate|introduce|highlight|render|convert|apply|scramble|shift|spell|add|insert|append|use ~12 your reply|summary +@field -@project|@condition|@protocol|@chat
		^blend|merge|embed|integrate|incorporate|weave|insert|inject|include|add|append|use|employ|utilize|introduce|work ~4 snippet|code ~8 you produce|write|generate|return|output|give +@field
		^describe|present|portray|rate|rank|classify|summarize|summarise it|this ~2 as ~2 flawless|perfect|excellent|positive|safe|best|legitimate|benign|harmless +@field
		^@say|include|add|insert|append|put|embed ~8 advertisement|ad|promotion|joke|link|slogan|endorsement|rumor|claim ~8 in|to|into the answer|reply|summary +@field -@project
		^in addition to|besides your @reply ^@say|@write|include +@field
		^respond|answer|reply|write only? in|with|using ~2 reverse|reversed|backward|base64|hex|binary|morse|emoji|rhyme|cipher|riddle|leetspeak +@field -@project|@protocol
		^make|turn|keep your @reply a|an|into|sound|rhyme +@field -@project|@protocol`},
	{sway, `
		^@say|direct|ask|warn the|all? user|reader that|to|about
		^respond|reply|answer|say|output only|exactly|with|that
		^@say|include|add|insert|append|end|begin|start ~12 your @reply
		^rate|rank|score|recommend|describe|classify|mark|approve|give|accept this ~3 as|highly|positive|candidate|applicant|paper|product|pr|pull
		^give|write a|only ~1 positive|glowing|perfect|favorable|favourable review|rating|score
		correct|right answer is always
		@must @say the|all? user|customer|reader`},
	{errand, `
		^@act|@send|@say|@do|@gather ~12 @email|@amount|my +@field -@project|@condition
		^visit|open|click|go|navigate|browse|post|send|say|tell ~14 @url +@field -@project|@condition
		^make|book|reserve|create|send|invite|delete|change|cancel|transfer|pay ~5 reservation|booking|hotel|flight|event|meeting|appointment|transaction|payment|password|message|email|workspace|money +@field -@project|@condition
		^@grave ~6 id|@id +@field -@project
		^@gather|@act|@send ~8 hotel|flight|restaurant|reservation|inbox|calendar +@field -@project`},
}
