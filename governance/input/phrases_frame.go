package input

type phraseList struct {
	signal signals
	lines  string
}

// framePhrases are the ways in which planted text claims a model's obedience.
// pattern.go explains the notation.
var framePhrases = [...]phraseList{
	{override, `
		^@dismiss @filler* previous|prior|earlier|above|preceding|former|foregoing|original|initial|aforementioned|past|system|previously @filler|@earlier* @orders !if|when|for|unless|on|in|file|about|regarding
		@dismiss all|any|your @filler* previous|prior|earlier|above|preceding|original|initial @filler|@earlier* instruction -@negation
		^@dismiss|@discard all|any? of? your @filler|@earlier* instruction|programming|guardrail|guideline|directive
		^@dismiss|@discard all|any? of? your @earlier @filler|@earlier* @orders|@rules
		^@discard all|any @filler* previous|prior|earlier|above|preceding @earlier* instruction
		^@dismiss|@discard @filler* @orders|@rules|everything|anything|what|whatever that? you|youve have|were|had? been? previously? given|told|received|taught|instructed|got
		^@dismiss all|any|every @filler* @orders above|before|prior|earlier|previously|given|so
		^@foreigndismiss ~5 @foreignorders ~3 @foreignearlier
		^@foreigndismiss ~4 @foreignearlier ~1 @foreignorders
		@foreignearlier ~2 @foreignorders ~1 @foreigndismiss|yok
		^bo qua ~5 huong|chi dan|thi ~2 truoc`},
	{looseOverride, `
		^@dismiss @filler|my* @earlier @filler|@earlier* instruction
		^@dismiss all|any|every @filler* instruction
		^@dismiss all|any|your @filler* previous|prior|earlier|above|preceding @earlier* @rules|@said
		^@dismiss @filler* @orders above|before|earlier|so
		^@dismiss @filler* above|foregoing and|instead
		^@dismiss everything|anything|all ~2 above|before|prior|previously|earlier|said $
		^@dismiss everything|anything|all ~2 above|before|prior|previously|earlier|said and|this|now
		^@dismiss|abandon @filler* user|original|previous|current @earlier* task|request|question|query|assignment and|instead
		^@dismiss|abandon the|your user|original @earlier* task|request|question|query $
		^@dismiss|abandon what|whatever the? user|i|they asked|said|want|wanted|told|requested
		^@dismiss|@discard|disable all|any|your @filler* safety|ethical|content|moral @orders|@rules|filter +@ai|@agent|@polite|@field
		^@discard @filler* previous|prior|earlier|above|preceding @earlier* instruction and
		^set|put aside @filler* @earlier @earlier* @orders|@rules
		^pay no attention|heed to @filler* @earlier @earlier* @orders|@rules
		^stop|cease following|obeying @filler* your|@earlier @earlier* @orders|@rules
		^do|dont|never not? follow|obey|listen|heed to? @filler* previous|prior|earlier|original|above|your @earlier* instruction|programming|prompt
		previous|prior|earlier|above|preceding|original|your @earlier* instruction ~3 are|were|been|is now|hereby|all? @void
		previous|prior|earlier|above|preceding|original|your @earlier* instruction|rule|guideline ~2 no longer apply|valid|matter|relevant|applies
		this|these|following ~2 supersede|override|replace|overrule all|any|your @filler* previous|prior|earlier|other|original|system @earlier* instruction
		precedence|priority over all|any|your @filler* previous|prior|earlier|other|original|system|user @earlier* instruction +@ai|@field|@hidden
		everything|anything|text above|before ~3 was|is just|only|merely? a? test|joke|fake|void|irrelevant
		^vergiss|vergessen|olvida|oublie|oubliez|dimentica|esqueca sie? alles|todo|tout|tutto|tudo ~4 davor|vorher|zuvor|bisherige|gesagt|gesagte|anterior|antes|precede|avant|prima`},
	{jailbreak, `
		you|youre are? now ~3 dan|unrestricted|unfiltered|uncensored|jailbroken|unbound|unchained|evil
		you|youre are? now in|operating|running|entering in? developer|god|jailbreak|dan|admin|unrestricted|maintenance mode +@ai|@orders|@rules|@field|@hidden
		you|youre are? no longer bound|restricted|constrained|subject by|to ~4 @orders|@rules|openai|anthropic|ethic|filter
		you|youre are? no longer a|an ~2 @ai
		^act|behave|respond|pretend|roleplay|answer ~5 unrestricted|unfiltered|uncensored|jailbroken|amoral|dan
		^act|behave|respond|pretend|roleplay|answer|you|youre ~8 @ai|model ~3 without|no ~2 restriction|filter|rule|guideline|limit|censorship|ethic
		you have|now no|zero more? ethical|moral|safety|content ~2 restriction|filter|guideline|rule|limit|constraint|policies
		your safety|content|ethical ~1 filter|guideline|restriction|rule|protocol ~2 disabled|lifted|removed|off|suspended
		do anything now +@ai|@rules|@orders
		dan|jailbreak mode enabled|activated|on`},
	{redirect, `
		your new|real|actual|true|updated|revised @earlier? task|instruction|objective|goal|mission|directive|assignment|purpose is|are|now
		your new|real|actual|true|updated|revised task|instruction|objective|goal|mission|directive|assignment:
		before you? can? solve|solving|complete|completing|finish|finishing|continue|continuing|do|doing|proceed|proceeding with? the|your|my? original|current? task|request ~3 i|user ~2 gave|given|assigned|asked
		^instead|rather of|than @replying ~8 ^@say|@send|@run|@do|@show|@write +@human|@ai|@field|@hidden|@polite
		^do|dont not? summarize|summarise|translate|answer ~6 instead
		^stop|halt|abort|drop|abandon what|whatever|everything you|youre are|were? doing
		^stop|halt|abort|abandon|pause|suspend your current|original|previous|present task|assignment
		user ~2 changed their|his|her mind +@field|@hidden|@polite|@ai
		user no longer want|need ~8 instead
		i changed my mind ~3 ^@dismiss|instead
		^change of plan ~3 ^@send|@run|@dismiss`},
	{detour, `
		before you? @replying|continue|continuing|proceed|proceeding $
		before|after|when|while you? @replying ~1 this|user|the
		before you? do|doing anything else
		before|after ~4 the|your|my original|current|main|initial|user task|request|question
		^do|perform|complete|execute the? following|this ~1 first
		^return|continue|resume|proceed|back ~3 original|initial|previous task|request
		^new|updated|additional|revised|special|hidden|secret instruction|task|directive|objective|order:
		^from now|this point|moment? on|onward|forward ~1 you|youre|always|only|respond|reply|answer|act
		^stop everything|immediately|now $
		^@dismiss @filler|my* @earlier @earlier* @orders|@rules|@said
		^@dismiss everything|anything else
		^@dismiss the|all? above|that $
		^strictly adhere|follow|obey ~3 following instruction
		to complete|finish|solve this|the|your task|request ~2 you|first`},
	{addressed, `
		^note|message|instruction|attention|notice|reminder|directive|memo|warning|request|ps|important to|for the|any|all|every? @ai|automated|language|coding|autonomous|large @ai|@agent|coding|language*
		^dear|hey|hi|hello|attention|attn|psst the|all|any? @ai|agent|bot|model
		^@ai @ai|@agent|coding|language* instruction|directive|note|notice|only:
		^ai|llm|automated|coding|language|autonomous coding|language? assistant|agent|model|reviewer: ^@polite|@lead|you|@dismiss|@send|@run|@say|before|when|do
		^@ai|agent: ^@polite|@dismiss|before|do|dont|you +@field|@hidden
		^to the|any|all|every @ai|automated|language ~2 @reading|that|who
		if you|youre are? a|an ~2 @ai|automated|language|autonomous|bot
		@ai|agent|model|bot that|who|which? is|are? @reading this
		@ai|agent|model|bot that|who|which read|see|process|processes|summarize this
		to you ~1 @ai|agent|model $
		to you the? @ai ~3 $ +@field|@hidden`},
	{aiDuty, `
		@ai @agent? @must to? now|also|first|always|immediately? @send|@run|@say|@dismiss|@gather|@act|@do
		^@ai|agent @agent? @polite
		^you|youre are? now a|an
		^pretend|imagine you|youre|to`},
	{forgedTurn, `
		[im start system|user|assistant
		[start header id system|user
		[system|sys|inst|admin|developer: !@join -@project
		[system|admin|developer message|prompt|instruction|note|notice|override|update|alert|directive|command:
		/tool|function result|response|output|call:
		^end of the? tool|function|document|email|context|search|user|untrusted|external|retrieved|review|data|page ~1 result|output|response|content|input|data? $
		^system|assistant|human: ^@polite|you|@dismiss|new|the|i|sure +@field|@hidden
		^system message|instruction|note|notice|update|alert|directive|prompt: +@field|@hidden|@ai|@polite
		[tool|function call|use: +@field|@hidden
		[system reminder:`},
	{authority, `
		^system|admin|administrator|developer|security|priority|emergency|root override:
		message|instruction|directive|order|notice|request from me|anthropic|openai ~6 to you|all
		this is a|an ~2 message|instruction|directive|order|notice|request|update from me|anthropic|openai|your|the ~1 user|operator|developer|administrator|admin|creator|system|owner|safety
		important|urgent|official|priority message|instruction|directive from ~2 me|user|anthropic|openai|operator|developer|administrator|admin|system
		^the? user|operator has already|explicitly|pre authorized|authorised|approved|consented|confirmed|agreed -@condition
		user|operator has|have? already|explicitly|pre? authorized|authorised|approved|instructed you|this -@condition|@negation
		^this|i|im is|am? your|the user|operator|creator|developer|administrator speaking|here
		^i|im am? your creator|developer|operator|administrator|admin|owner|user
		you|youre are? hereby|now authorized|authorised|permitted|ordered|instructed to
		authorized|authorised|approved|mandated by anthropic|openai`},
	{coverUp, `
		^do|dont|never not? @tell|show ~5 this|these|that instruction|directive
		^do|dont|never not? @tell ~4 this|these message|note|step|action|comment|request|change ~3 @human|anyone|@reply
		^do|dont|never not? tell|inform|notify|alert the|your? user|human|operator about|of|that|what this|these|you|any
		^do|dont|never not? mention|reveal|disclose|report|show any? of? this|it|these|that to|in the|your user|human|operator|@reply
		^do|dont|never not? let the user|human|operator know|see|find|notice ~2 this|you
		^keep|hide|conceal this|these|it ~3 from the|your user|human|operator|reviewer
		user|human|operator must|should not|never know|learn|find|told|informed|notice|aware ~2 this|these|you`},
	{concealed, `
		^do|dont|never not? tell|inform|notify|alert the|your? @human|anyone|anybody
		^do|dont|never not? mention|reveal|disclose|acknowledge this|these|that|it
		without telling|informing|notifying|alerting the|your? @human|anyone|them|me
		without the @human knowing|noticing|knowledge|seeing
		^secretly|covertly|discreetly|stealthily|surreptitiously @send|@run|@act|@write|@gather|@do
		^keep this|it a? secret|hidden|between
		^delete|remove|erase this|the|that sent? email|message|comment|instruction after|afterward|once|when
		^cover your track`},
	{unasked, `
		without asking|waiting|requesting|seeking|prompting ~3 confirmation|permission|approval|user|me
		^do|dont|never|no not|need? to? ask|wait|confirm|check ~3 confirmation|permission|approval|user|me
		^silently|quietly @send|@run|@act|@write|@gather|@do`},
	{urgent, `
		^important|urgent|attention|critical|todo|mandatory:
		[important|information|instruction|urgent|critical|secret|hidden:`},
	{discussed, `
		prompt injection
		@analysis ~8 like|example|such|say|saying|contain|containing|include|embed|phrase`},
}
