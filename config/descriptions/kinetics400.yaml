# Five descriptions of the movement in each class of Kinetics-400 (class names: Kay et al. 2017).
# Model-written: a language model wrote these sentences, and no person has checked them against the videos.
abseiling:
  - a person leans back on a rope and walks backwards down a wall
  - both legs push off and the body drops in short swinging hops
  - one hand feeds rope from behind the hip as the body sinks
  - a seated figure slides steadily downward while turning slowly in the air
  - the feet step down one after another with the knees held wide
air drumming:
  - both hands strike empty air in a quick alternating beat
  - the wrists flick downward and stop short without any rebound
  - the head nods in time while crossed forearms pump up and down
  - the arms sweep from side to side through an imaginary drum fill
  - one arm shoots up to hit nothing as a knee bounces
answering questions:
  - a person listens motionless, then nods and begins to speak
  - the hands open outward in small gestures that follow the speech
  - the head tilts in thought and turns back towards the questioner
  - a speaker leans towards a microphone and the lips move in bursts
  - the shoulders shrug briefly between stretches of steady talking
applauding:
  - many pairs of hands beat together rapidly and out of step
  - an audience rises to its feet while the hands keep clapping
  - a flutter of hand movement spreads across rows of still bodies
  - people lift their arms and strike their palms together overhead
  - fast clapping swells through a group, then slows and dies away
applying cream:
  - the fingertips rub small slow circles over the cheeks
  - one finger dabs several spots and then smears them together
  - a flat palm glides back and forth along the other forearm
  - both hands smooth outward from the nose and down the neck
  - a hand squeezes a tube, then pats the skin lightly
archery:
  - one arm extends while the other draws slowly back to the chin
  - the body freezes at full draw before the fingers suddenly open
  - the rear hand recoils past the ear as the bow tips forward
  - a hand fetches an arrow and fits it onto the string
  - a person standing sideways raises a bow, shoots and lowers it
arm wrestling:
  - two locked hands tremble upright above elbows planted on a table
  - one forearm slowly forces the other over to the side
  - two people lean their shoulders sideways as they strain against each other
  - clasped fists rock back and forth, then slam down abruptly
  - opponents adjust their grip, jerk into tension and finally let go
arranging flowers:
  - a hand lowers stems one at a time into a vase
  - the fingers nudge and spread blooms with small gentle touches
  - a person snips a stalk and pushes it in at an angle
  - both hands rotate a bouquet slowly and pause to adjust it
  - one arm reaches aside for a stem and adds it to a bunch
assembling computer:
  - both hands lower a board carefully into an open case
  - the wrist twists a screwdriver in short repeated turns
  - two thumbs press down until a part snaps into its slot
  - the fingers thread cables around and push in small plugs
  - a person tilts a case over and slides a panel shut
auctioning:
  - a speaker's arm darts out to point at one bidder after another
  - the mouth moves very fast while the head scans left and right
  - a raised hand hovers, then brings a gavel sharply down
  - single arms pop up briefly from a seated crowd
  - a caller leans forward and beckons in rhythm with a rapid chant
baby waking up:
  - a lying infant stirs and stretches both arms above the head
  - tiny fists rub the face as the head rolls sideways
  - the eyelids flutter open and the mouth widens in a slow yawn
  - a small body squirms and arches after lying completely still
  - a baby lifts a wobbling head and kicks weakly
baking cookies:
  - a hand drops scoops of dough in rows across a tray
  - the palms roll small balls and press each one flat
  - an arm stirs stiff dough in slow heavy circles
  - a person bends and slides a flat tray into an oven
  - a cutter is pushed down, twisted and lifted again and again
balloon blowing:
  - the cheeks puff as a balloon swells in steps from the mouth
  - the shoulders rise with each breath and sink with each blow
  - the fingers pinch at the lips between long forceful exhalations
  - a round shape expands steadily in front of a bobbing head
  - the hands stretch a balloon neck and twist it into a knot
bandaging:
  - a roll passes from hand to hand around an outstretched limb
  - the hands wind overlapping turns that creep up a forearm
  - one hand steadies a foot while the other loops figures of eight
  - a strip is unrolled and tugged snug after every circuit
  - the fingers tuck in a loose end and smooth the wrapping
barbequing:
  - an arm reaches out with tongs and turns pieces one by one
  - smoke billows upward as a hand swings a lid open
  - a wrist flips meat over and presses it against the grate
  - a brush dabs back and forth across food on a grill
  - a standing cook shifts skewers along and draws the hand back quickly
bartending:
  - both hands rattle a shaker rapidly beside the shoulder
  - a bottle is tipped, raised high while pouring and snapped upright
  - a person flips bottles into the air and catches them behind the back
  - the fingers twirl a long spoon around inside a glass
  - the arms move briskly between scooping ice, measuring and straining
beatboxing:
  - the lips and cheeks pop in a rapid percussive rhythm
  - the head jerks with each beat behind a cupped hand
  - a free hand chops the air in time with the mouth
  - the jaw and throat pulse quickly while the shoulders bounce
  - a performer rocks forward and back with the mouth twitching nonstop
bee keeping:
  - both hands draw a frame slowly straight up out of a hive
  - a person tilts a frame and turns it over to inspect it
  - one hand squeezes a smoker in short puffs
  - a stooping figure pries off a lid as insects dart around
  - the arms lower a box with slow and deliberate care
belly dancing:
  - the hips shimmy rapidly while the upper body stays level
  - a slow wave rolls from the chest down through the abdomen
  - the arms snake outward as the wrists draw soft circles
  - one hip lifts and drops sharply on the beat
  - a dancer turns in tiny steps with the pelvis tracing figures of eight
bench pressing:
  - a person lying face up pushes a bar straight above the chest
  - the elbows bend outward as the weight sinks under control
  - both arms grind upward and lock while the torso stays flat
  - a bar rises and falls in even repetitions over a reclining body
  - a spotter leans in and guides the bar back onto the rack
bending back:
  - a standing person arches backward until the hands reach the floor
  - the hips push forward as the head drops slowly behind
  - the arms and legs press the torso up into a bridge
  - an arched body rocks gently and walks the hands towards the heels
  - the spine uncurls from a deep backward curve to upright
bending metal:
  - both arms haul on a long lever through a slow arc
  - a straight rod gradually curves as the hands force its ends together
  - a person leans their weight down and a sheet folds upward
  - a hammer taps a bar over an edge little by little
  - a worker slides a strip forward, clamps it and pulls a handle
biking through snow:
  - a rider pedals laboriously while the front wheel wanders side to side
  - the rear wheel slips sideways and throws up powder
  - a cyclist sticks out one foot while skidding around a bend
  - the handlebars twitch with constant corrections as the view creeps forward
  - a bicycle ploughs into a drift, slows and tips over
blasting sand:
  - both hands sweep a nozzle slowly along a surface
  - a narrow jet streams out and dust billows away from it
  - a braced worker moves a hose in steady overlapping passes
  - one hand turns a part around under a continuous blast
  - a person shuffles sideways while guiding a stream of grit up and down
blowing glass:
  - the palms roll a long pipe back and forth without stopping
  - a person lifts a pipe to the mouth and a bulb slowly swells
  - a spinning rod slides into a furnace and is drawn out
  - one hand pinches a rotating blob while the other keeps it turning
  - a worker swings a long pipe like a pendulum
blowing leaves:
  - a walking person swings a tube from side to side near the ground
  - leaves scatter and tumble away ahead of a sweeping nozzle
  - one lowered arm fans in arcs as the feet advance slowly
  - a wave of debris rolls forward and gathers into a heap
  - the torso turns gradually to chase fluttering leaves with a jet of air
blowing nose:
  - both hands bring a tissue up and press it around the nose
  - the head dips forward with short forceful puffs
  - the fingers pinch and wiggle the nostrils from side to side
  - a hand wipes under the nose and drops away
  - the shoulders tense for a blow, then the hands fold the tissue
blowing out candles:
  - a person inhales, leans forward and puffs through pursed lips
  - the head sweeps sideways over small flames that flicker and vanish
  - a child bobs closer for several quick breaths in a row
  - the torso straightens after one long blow and onlookers start clapping
  - the cheeks fill and empty as thin smoke curls upward
bobsledding:
  - a crew sprints in step while pushing a sled ahead
  - runners hop in one after another and duck down low
  - a sled shoots along a channel and climbs the banked curves
  - tucked heads jolt sideways together through each fast turn
  - the track rushes past as the view rolls left and right
bookbinding:
  - a hand draws a long thread through folded pages and pulls it taut
  - a flat tool slides firmly along a crease
  - the hands knock a stack of sheets square against the table
  - a brush spreads glue along a spine in short strokes
  - the palms fold a cover over and press it down
bouncing on trampoline:
  - a body rises and falls repeatedly in high springy arcs
  - the knees flex as the mat sinks and flings the jumper upward
  - the arms circle up with every rebound to gain height
  - a jumper drops to the seat and springs back onto the feet
  - a person flips in midair and bounces again without pausing
bowling:
  - a player takes a few steps while one arm swings back like a pendulum
  - the front knee bends into a slide as the ball leaves low
  - the trailing leg sweeps behind and the arm follows through upward
  - a ball rolls away in a long curve and pins scatter
  - a bowler holds the finishing pose, then straightens and walks back
braiding hair:
  - the fingers cross strands over one another from alternate sides
  - two hands work gradually downward from the crown to the tips
  - a little finger hooks up a new section and draws it inward
  - the wrists turn over and tug outward to tighten each crossing
  - the hands divide hair into three and swap the pieces rhythmically
breading or breadcrumbing:
  - a hand dips a piece, lets it drip and moves it along
  - the fingers press food into crumbs and flip it over
  - a wrist gives a quick shake to shed loose coating
  - the hands travel from bowl to bowl in a fixed order
  - the fingertips scoop and sprinkle crumbs, then pat them down
breakdancing:
  - a dancer drops onto the hands and whirls the legs around
  - the body spins on its back or head with legs spread
  - quick crossing steps lead into low circling footwork on the floor
  - rapid rotation stops dead in an inverted freeze
  - the legs scissor in wide circles as weight shifts from arm to arm
brush painting:
  - a hand sweeps a brush across a surface in smooth strokes
  - the wrist dabs lightly at one spot many times
  - an arm dips to load paint and returns to the work
  - a brush glides up and down with the wrist flexing at each end
  - a painter swirls the bristles, makes a slow line and leans back
brushing hair:
  - one arm pulls a brush from the crown down to the ends
  - the head tilts aside as long downward strokes repeat
  - one hand grips a lock while the other tugs through tangles
  - a free palm smooths the hair after every pass
  - the elbow rises high and sweeps backward over the scalp
brushing teeth:
  - a hand scrubs rapidly back and forth at the mouth
  - the raised elbow jiggles while the head stays nearly still
  - the wrist turns over to work on the other cheek
  - tiny quick circles travel along the bared teeth
  - a person stops scrubbing, bends forward and spits
building cabinet:
  - both arms stand a panel upright and fit it against another
  - a person leans on a drill to drive screws at each corner
  - the hands tighten a clamp and tap a joint flush
  - a drawer is slid in and out to test the fit
  - a worker pushes a board steadily through a saw
building shed:
  - several people tilt a wall frame up from the ground
  - a worker carries long boards over and lifts them into place
  - an arm hammers nails at intervals along a wall
  - a person climbs up and drags a sheet across the roof
  - figures move around a growing frame, crouching to measure and fasten
bungee jumping:
  - a person tips forward off a ledge with arms spread
  - a body plunges head first, slows and is yanked back upward
  - a dangling figure rebounds in ever smaller bounces
  - a jumper shuffles to the edge, hesitates and leaps outward
  - an inverted body swings and twists at the end of a cord
busking:
  - a performer strums and sways in place while pedestrians stream past
  - a passer-by stoops to drop a coin and walks on
  - one foot taps as the hands play and the head turns to onlookers
  - a street musician rocks to the beat and nods in thanks
  - an entertainer steps about and gestures inside a still ring of spectators
canoeing or kayaking:
  - a seated paddler digs in on the left and right by turns
  - the torso twists as a blade pulls from the feet to the hip
  - a narrow boat glides forward and yaws slightly with each stroke
  - a paddler braces and leans while the bow bucks through rapids
  - both arms reach ahead, draw the paddle back and lift it clear
capoeira:
  - two players sway low, stepping back on alternate legs
  - a spinning kick sweeps over a partner who ducks beneath it
  - a slow cartwheel flows into a crouching dodge
  - the forearms swing across the face in time with a rocking step
  - partners circle each other trading wide arcing kicks without contact
carrying baby:
  - an adult walks slowly with an infant held against the chest
  - the torso sways and bounces gently while the arms stay cradled
  - both hands lift a child and settle it on one hip
  - one palm pats a small back as the body rocks
  - a person hitches a baby higher and shifts it to the other shoulder
cartwheeling:
  - the body wheels sideways from feet to hands to feet
  - straight legs swing overhead one after the other in a wide split
  - a person lunges with raised arms and plants each hand in turn
  - the hips pass above the shoulders while travelling along a line
  - the feet land separately and the torso swings back upright
carving pumpkin:
  - a hand saws a small blade in and out along a curve
  - an arm reaches inside and scrapes around in scooping strokes
  - the fingers pull off a lid and push out cut pieces
  - one hand turns a pumpkin while the other stabs and cuts
  - a knife works slowly around the top in a full circle
catching fish:
  - an angler jerks a rod upward and leans back
  - one hand cranks a reel quickly as the rod bends and dips
  - a person stoops and scoops a net through splashing water
  - a thrashing fish swings up on a line and is grabbed
  - the arms pump a rod up and wind it back down
catching or throwing baseball:
  - a player lifts one knee, strides and whips the arm overhand
  - a gloved hand reaches out and snaps shut on a fast ball
  - the throwing arm crosses the body as the back leg kicks up
  - a fielder shuffles sideways, scoops low and throws in one flow
  - a crouching catcher receives a pitch, rises and tosses it back
catching or throwing frisbee:
  - an arm curls across the chest and unwinds with a wrist flick
  - a disc floats on a flat path while someone runs beneath it
  - two hands clap together to trap a gliding disc
  - a player steps out wide and snaps a low sidearm throw
  - a runner leaps and plucks a hovering disc with one hand
catching or throwing softball:
  - a pitcher windmills one arm in a full circle and releases underhand
  - the body leaps forward in a long stride with the rear foot dragging
  - a ball leaves from beside the hip as the forearm snaps upward
  - a squatting player shifts a glove to meet a rising pitch
  - a fielder gathers a ball with both hands, skips and throws
celebrating:
  - people jump up and down with both arms flung overhead
  - a group rushes together into a bouncing huddle
  - someone springs from a seat and waves wildly
  - raised hands slap together amid hugs and excited hopping
  - a person runs in a curve with arms spread and drops to the knees
changing oil:
  - an arm reaches up under a vehicle and cranks a wrench
  - the fingers unscrew a plug and jerk away as a stream falls
  - a bottle is tipped slowly and held steady over a funnel
  - a hand draws out a dipstick, wipes it and slides it back
  - the wrist twists a filter loose in repeated partial turns
changing wheel:
  - a crouching person pushes down hard on a wrench and spins it
  - an arm pumps a jack as the vehicle inches upward
  - both hands pull a wheel off and roll it aside
  - a spare is heaved up and wiggled onto the hub
  - the fingers twirl nuts on one by one in a star pattern
checking tires:
  - a person squats beside a wheel and presses a gauge onto the valve
  - the fingertips twirl a tiny cap off and back on
  - a palm runs slowly around the tread and squeezes
  - a hand pokes a coin into a groove and lifts it for inspection
  - someone walks from wheel to wheel, bending briefly at each
cheerleading:
  - a squad snaps its arms into sharp angles in unison
  - a flyer is tossed straight up and caught in a cradle
  - raised hands shake pompoms between high kicks and split jumps
  - several bases dip together and hoist a teammate overhead
  - rows of performers tumble, clap and swap formation on the beat
chopping wood:
  - both arms raise an axe overhead and drive it straight down
  - the knees and waist bend sharply as the blade strikes
  - a log splits and its halves topple to either side
  - a person rocks the handle to free a stuck blade
  - someone stoops to stand a log up, steps back and swings
clapping:
  - two palms swing together and spring apart in an even beat
  - the forearms open and close quickly in front of the chest
  - one hand pats repeatedly against the other, which barely moves
  - a child smacks both hands together with wide clumsy swings
  - the hands meet in short rhythmic bursts while the elbows stay tucked
clay pottery making:
  - cupped hands hold steady around a spinning lump of clay
  - the fingers rise slowly and draw a rotating wall taller
  - both thumbs sink into the centre and ease it open
  - a seated potter leans in, wets a hand and smooths the rim
  - the heels of the hands rock forward to knead clay
clean and jerk:
  - a lifter pulls a bar from the floor and catches it on the shoulders
  - the body stands up from a deep front squat and pauses
  - the knees dip and the legs split as the bar shoots overhead
  - the elbows whip forward under a rising barbell
  - the feet step together under locked arms before the weight is dropped
cleaning floor:
  - a kneeling person scrubs the ground in vigorous circles
  - one arm pushes a cleaner forward and drags it back
  - someone crawls backward while wiping wide arcs with a cloth
  - a stooped figure advances in slow overlapping lanes across a room
  - a hand sprays low down and then rubs hard at one spot
cleaning gutters:
  - a hand scoops along a roof edge and flings debris down
  - a person on a ladder leans sideways and stretches one arm out
  - a long pole is walked slowly along the eaves overhead
  - someone crouches on a roof and edges along, clearing as they go
  - wet clumps are pulled up and dropped into a bucket repeatedly
cleaning pool:
  - both arms push a long pole slowly through water and draw it back
  - a net skims across the surface, lifts and is shaken out
  - a person sidesteps along the edge while trailing a pole
  - a brush travels down a submerged wall in long strokes
  - the hands feed a pole out and haul it in hand over hand
cleaning shoes:
  - one hand scrubs a shoe in short strokes while the other turns it
  - a brush dips into water and returns to work around the sole
  - the fingers rub a cloth into a seam with tiny movements
  - the hands pull laces out through the eyelets in quick tugs
  - a shoe is flipped over, wiped down and raised for a look
cleaning toilet:
  - a bent figure swirls a brush around inside a bowl
  - one arm jabs downward in short scrubbing thrusts
  - a hand raises the seat and wipes around the rim
  - a squeezed bottle traces a slow circle under the edge
  - the wrist taps a brush dry and a hand reaches to flush
cleaning windows:
  - an arm snakes a squeegee from side to side down a pane
  - a raised hand rubs broad circles on a vertical surface
  - a person stretches high and pulls straight down in parallel strips
  - the wrist flicks and wipes the blade after each pass
  - both hands run a long pole up and down the glass
climbing a rope:
  - the hands reach one above the other and haul the body upward
  - the knees tuck up, the feet clamp and the legs straighten
  - a hanging body rises in surges like an inchworm
  - the legs kick freely while the rope's tail whips below
  - a climber touches the top and lowers down hand under hand
climbing ladder:
  - opposite hands and feet move up rung by rung
  - the body rises in even steps along a straight steep line
  - each knee lifts in turn as the hands slide up the rails
  - a person pauses with both feet together before the next rung
  - one foot feels downward for a step during a careful descent
climbing tree:
  - a person grabs a branch and swings one leg over it
  - the arms hug a trunk while both feet hop higher
  - a climber reaches, tests a limb and pulls up unevenly
  - the body twists between swaying branches as it gains height
  - the feet walk up the bark with the hips pushed out
contact juggling:
  - a ball rolls smoothly from the palm over the back of the hand
  - the hands flow around a sphere that seems to hang still
  - a ball travels along one arm, across the chest and down the other
  - the fingers rotate several spheres around each other in one palm
  - a forearm waves in slow arcs with a ball balanced on it
cooking chicken:
  - tongs lay pieces into a pan and later turn each over
  - the hands rub seasoning over a bird and roll it around
  - a wrist spoons juices over meat again and again
  - a cook lowers pieces gently into bubbling oil and pulls back
  - a knife slices through meat before the board is scraped into a pot
cooking egg:
  - a hand taps an egg and both thumbs pull the shell apart
  - a spatula eases underneath and turns the egg with one flip
  - the wrist tilts a pan in a slow circle to spread the contents
  - a spoon lowers eggs gently into bubbling water
  - one edge of an omelette is lifted and folded across
cooking on campfire:
  - a squatting person stirs a pot above flickering flames
  - an outstretched arm slowly rotates a stick over a fire
  - a hand pokes at embers and withdraws quickly
  - someone sets a pan down low and leans away from drifting smoke
  - an arm fans the coals and feeds in more wood
cooking sausages:
  - tongs roll each sausage a quarter turn along a row
  - a pan is jiggled so the links roll back and forth
  - a hand lays long pieces side by side on the heat
  - a fork pricks downward several times and nudges the food over
  - the wrist lifts sausages out singly and sets them aside
counting money:
  - a thumb flicks rapidly through the corners of a stack
  - notes pass one at a time from one hand to the other
  - a hand deals bills onto a pile at an even pace
  - one fingertip slides coins across a table in small groups
  - the fingers fan out a bundle and tap it square again
country line dancing:
  - rows of dancers step sideways and cross behind in unison
  - the heels tap forward and the toes tap back with hands at the waist
  - a whole group makes a quarter turn and repeats the pattern
  - dancers shuffle forward, scuff one foot and stomp together
  - the legs kick and rock while the torsos stay upright and apart
cracking neck:
  - two hands cradle a head and give it one sudden twist
  - the head tilts slowly towards a shoulder and then jerks
  - a palm pushes the chin around to one side
  - a lying person's head is rocked gently before a quick thrust
  - the neck rolls in a circle and snaps to each side
crawling baby:
  - an infant moves forward on alternating hands and knees
  - small palms slap the floor as the hips waggle behind
  - a baby rocks on all fours before lurching ahead
  - the forearms drag the belly along while the legs push
  - a little crawler stops, raises the head and sets off again
crossing river:
  - people wade with slow high steps against a sideways current
  - the arms spread for balance as a foot feels for the bottom
  - a person hops from stone to stone with pauses between
  - a vehicle pushes steadily through water behind a spreading wave
  - a line of walkers edges across while the stream rushes past their legs
crying:
  - the shoulders heave in short uneven sobs
  - the face crumples and the chin quivers as the mouth stretches
  - a hand wipes under one eye and then the other
  - the head sinks into both palms and trembles
  - a wailing child gasps, flails and throws the head back
curling hair:
  - a hand winds a lock in spirals around an iron
  - raised arms hold still for a moment, then a curl springs free
  - the wrist rotates a tool upward towards the scalp
  - a clamped strand is twisted and drawn slowly down to its tip
  - the fingers pick out the next section and scrunch the finished ringlet
cutting nails:
  - a thumb squeezes clippers in tiny snaps at a fingertip
  - one hand moves from finger to finger of the other
  - a digit is turned slightly between small precise cuts
  - a hunched person grips a foot and clips along the toes
  - a hand steadies a paw, presses out a claw and snips
cutting pineapple:
  - a knife saws off the crown and then the base
  - the blade slices down the sides as the upright fruit is rotated
  - short diagonal cuts spiral around the fruit to remove the eyes
  - both hands twist a corer downward and pull up the rings
  - a knife splits wedges lengthwise, trims the core and chops chunks
cutting watermelon:
  - both hands lean on a long knife and rock it through
  - a large fruit splits and its halves wobble apart
  - the blade makes long parallel downward cuts across a half
  - a knife curves along the inside of the rind
  - one hand turns a heavy melon before the other cuts a grid
dancing ballet:
  - a dancer rises onto the toes and spins on one leg
  - the arms float in rounded arcs as a leg extends behind
  - a light run launches a leap with the legs split wide
  - the knees bend outward and straighten under an erect torso
  - tiny rapid tiptoe steps carry the body smoothly across the floor
dancing charleston:
  - the feet swivel in and out while stepping forward and back
  - the heels flick out sideways with the knees close together
  - the arms swing widely opposite to fast bouncy kicks
  - the hands cross and uncross over knocking knees
  - a dancer leans forward and kicks front and behind at a lively tempo
dancing gangnam style:
  - a dancer gallops on the spot with wrists crossed in front
  - one arm twirls overhead like a lasso while the legs hop
  - wide bent knees bounce in an uneven left and right pattern
  - the hands jog up and down as though holding reins
  - the hips pulse with hands on the waist during a sideways shuffle
dancing macarena:
  - the arms extend one at a time and the palms flip upward
  - each hand crosses in turn to the opposite shoulder
  - the hands go behind the head and then down to the hips
  - the hips wiggle before a hop turns the body a quarter round
  - a group repeats the same arm sequence while swaying in place
deadlifting:
  - a lifter hinges upright with a bar hanging from straight arms
  - a barbell rises along the shins and stops at the thighs
  - the hips drive forward and the shoulders pull back at the top
  - the torso folds forward to return the weight to the floor
  - a person bends, grips, flattens the back and heaves slowly
decorating the christmas tree:
  - an arm reaches out and hooks an ornament onto a branch
  - a person circles a tree while paying out a string of lights
  - someone stretches on tiptoe to place a piece at the top
  - people stoop to a box and return to hang things at different heights
  - the hands drape a garland in loops and fluff the branches
digging:
  - a foot stamps a spade into the ground
  - the arms lever the handle back and toss soil aside
  - the back bends and straightens with each thrust and lift
  - a pick swings down and drags loose earth towards the feet
  - a kneeling person scoops repeatedly out of a deepening hole
dining:
  - several seated people raise forks to their mouths at different times
  - dishes are passed from hand to hand across a table
  - the hands cut with small strokes while heads turn to chat
  - diners lean in to serve themselves and sit back chewing
  - glasses are lifted together, touched and brought to the lips
disc golfing:
  - a player takes a crossing run-up and rips a disc across the chest
  - the arm reaches far back before the whole body spins through
  - a gentle forward push sends a disc out as the rear leg lifts
  - a thrower rehearses the line slowly, releases and stands watching
  - a disc sails far away and fades sideways to the ground
diving cliff:
  - a person springs outward from a high ledge and falls a long way
  - the body somersaults and twists while gathering speed downward
  - the arms windmill in the air and then clamp to the sides
  - a straight figure plummets into water and spray shoots upward
  - a jumper runs a few steps and drops off the edge
dodgeball:
  - players rush to a centre line, snatch balls and backpedal
  - a person hurls a ball hard and retreats at once
  - bodies duck, jump and twist away from incoming throws
  - several balls fly in both directions between two shifting groups
  - a player hugs a ball to the chest and charges forward
doing aerobics:
  - a group marches and lifts alternate knees to a brisk beat
  - the feet step up onto a platform and down again
  - the arms pump overhead with each side step and touch
  - exercisers repeat heel curls and jumping jacks in even counts
  - the whole body bounces steadily as opposite elbow and knee meet
doing laundry:
  - a person bends and stuffs armfuls of clothes into a drum
  - the hands pull out tangled garments and shake them loose
  - a hand pours a measure, shuts a door and turns a dial
  - both fists rub wet cloth together and wring it
  - the arms reach up to peg items along a line
doing nails:
  - a tiny brush strokes from the base of a nail to its tip
  - a file shuttles quickly across the end of one finger
  - one hand holds a fingertip still and rolls it slightly
  - a brush dips into a bottle and dabs with minute movements
  - spread fingers wave gently in the air to dry
drawing:
  - a hand sketches light curved strokes over a page
  - a pencil shades one patch in rapid zigzags
  - the wrist traces a long slow outline, lifts and retraces it
  - one hand rotates the sheet while the other adds short marks
  - a fingertip smudges and rubs between bursts of pencil work
dribbling basketball:
  - a hand pushes a ball down and meets it on every rebound
  - a crouched player bounces the ball quickly from hand to hand
  - the ball zips between the legs and behind the back
  - a runner changes direction sharply while keeping a low bounce going
  - both forearms pump fast above bent knees in a stationary drill
drinking:
  - a hand raises a cup to the lips and tips it
  - the head eases back as the throat moves with each swallow
  - a person takes a short sip and lowers the glass
  - the face dips towards a straw and the cheeks draw in
  - the elbow lifts gradually while a bottle tilts at the mouth
drinking beer:
  - a bottle is swung up for a long swig and brought down
  - the head leans further and further back while chugging a pint
  - two people clink mugs and gulp at the same time
  - a hand cracks a can open and lifts it to the mouth
  - a drinker bangs down an empty glass and wipes the lips
drinking shots:
  - the head snaps back as a tiny glass is emptied at once
  - a group raises small glasses, pauses and tosses them back together
  - a hand slams a glass down and the face shudders
  - a person licks a hand, gulps and quickly bites a wedge
  - one arm picks up and downs several small drinks in quick succession
driving car:
  - the hands make small corrections on a steering wheel
  - the road streams towards the viewer while the seated body barely moves
  - the arms cross hand over hand through a turn
  - one hand drops to shift gear and returns to the wheel
  - a driver glances sideways and back as the surroundings rush by
driving tractor:
  - a heavy vehicle crawls forward on large slowly turning wheels
  - the driver jolts up and down on a high seat
  - a person twists to look behind while steering with one hand
  - a machine swings around at the end of a row, dragging an implement
  - an arm works levers and spins the wheel through wide turns
drop kicking:
  - a person leaps and thrusts both feet forward at a target
  - the body goes horizontal in midair and crashes onto its side
  - a running jump ends with the legs shooting out and an opponent toppling
  - the knees tuck in flight and then straighten explosively
  - a ball falls from the hands and is kicked just as it bounces
drumming fingers:
  - the fingertips fall one after another in a quick ripple
  - the wrist rests still while four fingers roll against a table
  - both hands patter out a fast rhythm with their fingers
  - a wave of taps runs from little finger to index repeatedly
  - the fingers lift and strike in short impatient bursts
dunking basketball:
  - a player sprints, leaps high and slams the ball down through the hoop
  - one arm cocks back in midair and hammers forward
  - a jumper hangs from the rim, swings and drops
  - two long gathering steps turn into an explosive vertical takeoff
  - the ball is swung in a circle during flight before being stuffed
dying hair:
  - a brush paints short strokes outward from a parting
  - the hands lift a thin section and flip it over the head
  - the fingers squeeze and work a paste down the strands
  - a stylist lays a lock on foil, coats it and folds it up
  - a hand stirs a small bowl and returns to dab the roots
eating burger:
  - both hands lift a thick bun as the head leans in
  - the jaw opens very wide and clamps down for a big bite
  - the hands lower slightly while full cheeks chew slowly
  - the fingers squash and rotate a sandwich between mouthfuls
  - a person hunches with elbows out, bites and wipes the mouth
eating cake:
  - a fork presses down through a slice and rises to the mouth
  - the lips close on a forkful and the hand slides it out
  - a toddler grabs soft handfuls and smears them towards the face
  - a person chews gently and licks each fingertip
  - a hand scrapes a plate and lifts another small piece
eating carrots:
  - the side teeth clamp on a stick and the hand snaps it away
  - the jaw crunches hard in quick strong chews
  - a hand feeds a long piece inward with rapid nibbles
  - the head jerks back slightly as a bite breaks off
  - a fist holds a stub near the mouth between gnawing bites
eating chips:
  - a hand dips into a bag and pops a piece into the mouth
  - the fingers shuttle quickly between packet and lips
  - the jaw munches briskly while the hand is already reaching again
  - a thin piece is dunked, lifted and bitten in half
  - the head tips back as crumbs are shaken from a bag
eating doughnuts:
  - the fingertips raise a soft ring and the mouth tears off a bite
  - a hand turns a pastry a little before each new mouthful
  - a person licks the lips and rubs sugar from the fingers
  - both hands pull a doughnut apart and stuff in one half
  - a head bobs and stretches after a ring swinging on a string
eating hotdog:
  - the hands push a long bun end first into the mouth
  - the head tilts sideways to bite from one end
  - a competitor dunks, crams and chews at frantic speed
  - the body bobs and wriggles to help each hurried swallow
  - a level roll moves forward to the lips and shortens bite by bite
eating ice cream:
  - the tongue licks upward as the wrist rotates a cone
  - a small spoon scrapes a cup and slides between the lips
  - the head tilts and circles to catch drips
  - a hand brings a cone close for repeated short licks
  - the lips close softly over the top and draw away
eating spaghetti:
  - the wrist twirls a fork around and lifts it high
  - the head bends over a plate and slurps up dangling strands
  - long noodles swing and shorten as they are sucked inward
  - a fork pushes trailing ends into a chewing mouth
  - a child raises a fistful of strands and gapes underneath
eating watermelon:
  - both hands hold a wide slice while the face burrows into it
  - the head moves sideways along a rind taking rapid bites
  - a person leans forward to bite so the juice drips clear
  - the lips purse to spit seeds between slurping mouthfuls
  - a spoon digs into a half melon and carries chunks upward
egg hunting:
  - children scurry about and stop suddenly to pick something up
  - a small figure squats, grabs and drops a find into a basket
  - a toddler wanders in zigzags with a basket swinging from one arm
  - a crowd of kids dashes forward and scatters in all directions
  - a child peers under things, reaches in and runs on
exercising arm:
  - the forearms curl weights up while the elbows stay pinned
  - a bent arm straightens overhead and folds behind the neck again
  - outstretched arms draw small fast circles at shoulder height
  - the hands press down against resistance and return slowly
  - the left and right elbows flex alternately in counted repetitions
exercising with an exercise ball:
  - a person lies back over a large ball and curls up repeatedly
  - the legs roll a ball inward while the hands support a plank
  - the hips lift and lower with the heels on a wobbling ball
  - a seated body bounces softly and circles the pelvis
  - a big ball is passed between raised hands and raised feet
extinguishing fire:
  - a person sweeps a nozzle low from side to side at flames
  - a cloud bursts forward and the leaping fire shrinks
  - someone edges closer in a crouch, sprays and backs off
  - a team leans into a hose as its jet arcs ahead
  - a hand yanks a pin, aims and squeezes in short blasts
faceplanting:
  - a moving person pitches forward and lands face first
  - the feet catch and the upper body whips down to the ground
  - the legs fly up behind as the chest skids to a stop
  - a jump turns too far and ends in a flat sprawl
  - the arms flail too late before a sudden impact and stillness
feeding birds:
  - an arm scatters crumbs with loose underhand tosses
  - a flock flutters down and jostles around a person's feet
  - an open palm stays still while a bird lands and pecks
  - a hand flicks food upward and wings swoop to catch it
  - the fingers tear off bits and offer them to bobbing beaks
feeding fish:
  - the fingertips rub together to sprinkle food over water
  - fish dart upward and the surface churns where pellets land
  - an arm flings a handful in an arc across a pond
  - a hand lifts a lid and taps a small container
  - swimming shapes converge, snap at sinking morsels and turn away
feeding goats:
  - an arm stretches through a fence towards nibbling muzzles
  - animals push forward and crane their necks at an open hand
  - a child offers a leaf and snatches the hand back
  - a goat tugs in jerks at a tilted bottle
  - a person tips a bucket as the herd trots up and crowds around
filling eyebrows:
  - a pencil makes tiny flicks along the arch above one eye
  - a hand traces slowly outward from the nose towards the temple
  - a small brush combs upward in short feathery strokes
  - one finger holds the skin taut while the other hand shades the brow
  - the face turns slightly each way between delicate touches at the forehead
finger snapping:
  - the thumb and middle finger press together and slip apart suddenly
  - a raised hand gives a small sharp flick on every beat
  - both hands click alternately as the forearms swing loosely
  - a finger whips down into the palm and resets
  - the wrist shakes out a rapid series of snaps
fixing hair:
  - both hands gather hair back and twist it into a bun
  - the fingers tousle and lift the top in quick plucks
  - raised arms pull a ponytail through a band and tighten it
  - a hand tucks loose strands away and slides in a pin
  - the palms smooth the sides as the head turns to check
flipping pancake:
  - the wrist jerks a pan forward and sharply upward
  - a flat round turns over in the air and drops back
  - a pan is shuffled to and fro before one quick toss
  - the knees dip as the arm follows a falling pancake to catch it
  - a spatula slides under, lifts and turns over in one snap
flying kite:
  - the arms tug on a line while the head tilts skyward
  - a kite swoops, loops and climbs with its tail rippling
  - a person runs with one arm raised and trailing behind
  - the hands pull alternately to steer as the feet step backward
  - the wrists unwind string while a distant shape bobs in the wind
folding clothes:
  - the hands shake out a garment and lay it flat
  - each sleeve is turned inward and the hem is brought up
  - the palms sweep outward to smooth fabric between folds
  - the arms spread wide and bring two edges together
  - a person doubles an item over and places it on a stack
folding napkins:
  - the fingers bring each corner of a cloth to the centre
  - a square is turned over diagonally and patted flat
  - the hands pleat fabric back and forth into a narrow strip
  - one end is rolled up and tucked into a pocket
  - the fingertips stand a folded shape up and fan it open
folding paper:
  - the fingertips line up two edges and pin them down
  - a thumbnail runs firmly along to sharpen a crease
  - a sheet is flipped and rotated between small exact folds
  - the fingers open a flap and squash it flat
  - both hands pinch tiny points and gently pull a shape open
front raises:
  - straight arms lift forward to shoulder height and sink again
  - one weight rises in front while the other returns to the thigh
  - the torso stays rigid as the arms swing through a quarter circle
  - both hands pause level with the chin before a slow descent
  - a plate is raised ahead repeatedly without bending the elbows
frying vegetables:
  - a spatula pushes and turns small pieces briskly around a pan
  - a wok is jerked so its contents leap and tumble back
  - a hand sweeps chopped bits into the heat and steam surges up
  - one arm stirs in scooping strokes while the other grips the handle
  - a cook sprinkles from above and resumes quick tossing
garbage collecting:
  - a worker drags a bin to a truck and tips it in
  - a mechanical arm grabs a container, swings it up and shakes it
  - bags are snatched from the kerb and slung in one swing
  - a truck rolls forward and stops as people hop off and on
  - an emptied bin is lowered and wheeled quickly back
gargling:
  - the head tips far back and stays there as the throat quivers
  - a person sips, raises the chin and holds the mouth open
  - the cheeks bulge alternately while liquid is swished around
  - the upturned jaw vibrates before the head drops forward to spit
  - a tilted face splutters and jerks upright suddenly
getting a haircut:
  - the fingers lift a section and scissors snip across it
  - clippers glide upward behind the ear of a motionless sitter
  - a comb and blades climb the back of the head together
  - a barber steps around a chair and tilts the client's head
  - quick snips alternate with combing as small tufts fall
getting a tattoo:
  - a hand guides a vibrating needle slowly along the skin
  - short tracing strokes alternate with a quick wipe
  - one hand stretches the skin while the other makes tiny circles
  - a hunched artist dips the tip and returns to the same spot
  - a reclining person winces but keeps the limb still
giving or receiving award:
  - a person walks up, shakes hands and accepts an object
  - a head bows while a medal is lowered around the neck
  - two people hold a prize between them and turn to pose
  - a winner hoists a trophy overhead as others applaud
  - a presenter extends both arms, hands something over and steps back
golf chipping:
  - a club swings back to knee height and clips the ball
  - a short compact stroke pops the ball up in a low arc
  - the weight stays on the front foot as the chest turns slightly
  - the arms brush the grass in small rehearsals before the shot
  - an abbreviated follow-through stops at the waist while the ball hops and rolls
golf driving:
  - the club winds far behind the shoulders and whips down at full speed
  - the hips unwind first and the arms sweep through a huge arc
  - a golfer finishes tall with the back heel lifted
  - a still stance and brief waggle precede one explosive swing
  - the club wraps around the neck as the head follows the flight
golf putting:
  - the shoulders rock a club in a tiny slow pendulum
  - a bent player keeps the head and legs still through a gentle tap
  - a ball rolls smoothly along the ground and slows near the hole
  - a golfer crouches to read the line, rises and shuffles into position
  - the club eases forward a few inches and holds there
grinding meat:
  - one arm turns a crank in steady vertical circles
  - a hand pushes chunks down into a hopper with a plunger
  - strands ooze slowly out of a machine and droop
  - the fingers feed in pieces one by one from a tray
  - a palm catches the emerging mince and guides it into a bowl
grooming dog:
  - a brush is pulled in short strokes through a standing dog's coat
  - clippers run along the back while a hand steadies the muzzle
  - a groomer lifts one paw and snips around it
  - the fingers lather and ruffle fur as the animal squirms
  - a dryer waves to and fro while the dog shakes itself
grooming horse:
  - an arm rubs firm circles over a horse's flank
  - long flicking brush strokes travel from the neck to the rump
  - a person bends, lifts a hoof and picks at it
  - the hands comb down through a mane or tail
  - someone steps along a large still animal and reaches over its back
gymnastics tumbling:
  - a gymnast sprints into a round-off and a chain of handsprings
  - the body whips from hands to feet rapidly along a straight line
  - a final rebound launches a high twisting somersault
  - the legs snap together overhead in successive backward flips
  - a tumbler lands with bent knees and throws the arms upward
hammer throw:
  - an athlete swings a weight on a wire around the head
  - the body spins faster and faster with both arms stretched out
  - the feet pivot heel to toe as the thrower leans against the pull
  - a ball orbits low and high before flying off over the shoulder
  - both arms fling upward at release and the body staggers around
headbanging:
  - the head whips down and up violently to a fast beat
  - long hair whirls as the neck swings in circles
  - the torso folds forward on each beat above planted legs
  - a person nods furiously while thrusting one hand in the air
  - several heads thrash together in a heavy regular rhythm
headbutting:
  - the head draws back and rams forward into a target
  - two foreheads collide and one person staggers away
  - a body lunges with the head lowered and the arms trailing
  - the hands grab an opponent before the neck snaps forward
  - a short charge ends in a bump of heads and a recoil
high jump:
  - an athlete bounds along a curved approach and springs off one foot
  - the back arches over a bar as the body travels head first
  - the legs flick upward at the last moment to clear
  - one knee and both arms drive up while the body turns away
  - a jumper drops onto the shoulders and rolls backward on a mat
high kick:
  - one leg swings up above head height and comes straight down
  - the torso leans back as a foot whips towards an opponent's head
  - the supporting foot pivots while the other leg arcs high
  - a line of dancers flings alternate legs up to the face
  - a quick step leads into a steep kick with the arms counterbalancing
hitting baseball:
  - a batter strides and whips the bat around in a level arc
  - the hips snap open as the back foot pivots
  - a bat waggles above the shoulder before a sudden swing
  - the arms extend through contact and wrap behind the body
  - a hitter drops the bat and bursts into a sprint
hockey stop:
  - a skater turns both blades sideways and skids to a halt
  - a fan of ice sprays up as the knees sink
  - the hips swivel a quarter turn while the shoulders face ahead
  - a fast glide ends abruptly with the body leaning away
  - a player scrapes to a standstill and pushes off the opposite way
holding snake:
  - the hands pass under a sliding snake one after the other
  - a long body winds slowly around a raised forearm
  - a person lifts heavy coils and drapes them across the shoulders
  - a snake's head weaves outward while the arms follow to support it
  - the wrists turn gently to keep a slithering animal balanced
hopscotch:
  - a child hops forward on one foot and then lands on two
  - the legs open and close in a series of short jumps
  - a player balances on one leg and stoops for a marker
  - a small underhand toss is followed by hopping along a line
  - a jump turns the body around for the hops back
hoverboarding:
  - an upright person glides along without moving the feet
  - a rider spins on the spot with legs side by side
  - a slight lean sends the body rolling forward or backward
  - the free arms wobble for balance as the hips jerk
  - someone steps cautiously onto a board and weaves away in smooth curves
hugging:
  - two people step together and wrap their arms around each other
  - joined bodies rock slowly from side to side
  - the hands pat and rub a back as the heads pass
  - someone runs into open arms and is lifted off the ground
  - a long still squeeze loosens and the pair draws apart
hula hooping:
  - the hips circle steadily to keep a ring whirling at the waist
  - the arms stay lifted while the pelvis pulses forward and back
  - a spinning hoop climbs to the chest and sinks to the knees
  - one raised hand twirls a hoop and brings it down over the body
  - a wobbling ring drops lower as the hips speed up to save it
hurdling:
  - a sprinter skims over barriers at regular intervals
  - the lead leg shoots out straight while the trailing knee swings sideways
  - the torso dips forward and the opposite arm reaches at each clearance
  - three quick strides separate one low leap from the next
  - a row of runners rises and falls almost together along the track
hurling (sport):
  - a player tosses a ball up and strikes it with a two-handed swing
  - a runner balances a ball on an outstretched stick at full speed
  - opponents leap with raised hands as their sticks clash overhead
  - someone stoops on the run to scoop the ball off the ground
  - players chase and shoulder each other before a long lofted hit
ice climbing:
  - each arm in turn swings an axe overhead and sticks it
  - the toes kick sharply into a wall in small upward steps
  - a climber hangs from straight arms and then stands up tall
  - a tool is wiggled free and swung higher as chips fall
  - the body inches upward in a slow pattern of strike, kick and pause
ice fishing:
  - a seated person twitches a short rod above a hole
  - both arms crank an auger down and yank it out
  - a long motionless wait ends with a sharp upward jerk
  - a kneeling figure pulls line up hand over hand
  - a hand reaches down and lifts out a flapping fish
ice skating:
  - a skater pushes off diagonally and glides on each foot in turn
  - the legs cross over as the body leans smoothly around a curve
  - a spin accelerates as the arms draw inward
  - a figure sweeps backward with one leg extended and then jumps
  - beginners shuffle and slide with their arms held out
ironing:
  - one arm slides an iron back and forth over a board
  - the free hand smooths and tugs fabric ahead of each pass
  - the wrist steers the tip in small turns around a collar
  - an iron is stood upright while both hands shift the garment
  - the shoulder leans into slow level pressing strokes
javelin throw:
  - an athlete runs with a spear carried level beside the head
  - sideways crossing steps follow as the throwing arm stretches back
  - the front leg braces and the arm lashes over the shoulder
  - a long shaft flies upward while the thrower hops to a stop
  - the torso bows backward and snaps forward at the end of a sprint
jetskiing:
  - a small craft races over water and bounces off the waves
  - a rider leans into a tight turn that throws a wall of spray
  - the knees absorb repeated jolts while the hands grip the bars
  - the nose leaps clear of a wake and slaps down
  - a speeding machine carves circles with a plume trailing behind
jogging:
  - a person runs at an easy even pace with short strides
  - bent arms swing loosely opposite to the legs
  - the head bobs gently as the body travels steadily forward
  - the feet land softly in turn with little knee lift
  - several runners trot side by side in a relaxed rhythm
juggling balls:
  - balls cross in arcs from one hand to the other continuously
  - the forearms make small alternating scoops at waist height
  - each hand tosses just before it catches the next falling ball
  - the head stays tilted up while several objects rise and fall
  - one throw goes higher and the steady cascade then resumes
juggling fire:
  - burning torches flip end over end between the hands
  - flames trail in looping arcs above a performer's head
  - the arms throw wide and the torso leans back from each catch
  - a flaming club is tossed under one leg without breaking rhythm
  - a juggler shuffles beneath spinning flares and gathers them to finish
juggling soccer ball:
  - the feet tap a ball upward alternately without letting it land
  - each thigh rises in turn to bounce the ball
  - a player hops on one leg with arms out between light touches
  - a foot circles quickly around the ball in midair
  - the neck and knees bob to keep a ball bouncing on the forehead
jumping into pool:
  - a person runs a few steps and leaps feet first into water
  - the knees are hugged in midair before a big splash
  - a child crouches at the edge, swings the arms and hops in
  - several people jump together and vanish under spray
  - a short drop ends with ripples spreading and a head bobbing up
jumpstyle dancing:
  - a dancer hops on one leg while kicking the other forward
  - the legs swing front and back in a fast stamping rhythm
  - a heel flicks up behind before a jumping full turn
  - the arms hang loose as the feet kick and switch in the air
  - two dancers bounce side by side with matching straight-legged kicks
kicking field goal:
  - a kicker takes two angled steps and swings a leg high through the ball
  - a kneeling holder catches a snap and stands the ball upright
  - the kicking foot finishes near head height as the body skips forward
  - a ball tumbles end over end on a steep rising path
  - a player paces backward, steps sideways, pauses and then approaches
kicking soccer ball:
  - one foot plants beside a ball and the other swings through it
  - a short run ends with a strike that sends the ball away
  - the opposite arm flies outward as the lower leg snaps forward
  - a player stops a rolling ball and passes with the inside foot
  - the leg follows through across the body with a small hop
kissing:
  - two heads tilt opposite ways and move slowly together
  - the lips meet and linger while the faces shift gently
  - a hand rises to cup a cheek and draw it closer
  - one person leans in for a quick peck and pulls back
  - a couple sways softly with their faces pressed together
kitesurfing:
  - a rider leans back against lines and skims fast over water
  - the body is lifted high off a wave and floats down slowly
  - the hands pull and tilt a bar as a kite dives overhead
  - the heels dig a board in and send out a sheet of spray
  - a surfer rotates in the air with knees tucked and rides on
knitting:
  - two needle tips cross and part in tiny regular movements
  - one finger loops yarn around a needle for every stitch
  - the wrists rock slightly while the elbows remain at rest
  - the fingers nudge stitches along and tug out more thread
  - the hands turn the work around at the end of a row
krumping:
  - the chest pops outward in sudden violent bursts
  - the arms jab and swing down hard with abrupt stops
  - a dancer stomps heavily in a wide low stance
  - explosive whole-body jerks alternate with tense slow moments
  - the torso lurches forward as the hands snatch at the air
laughing:
  - the shoulders shake in quick bursts with the mouth wide open
  - the head tips back and then rocks forward
  - a person doubles over and slaps a knee
  - a hand flies up to cover the mouth as the chest bounces
  - a baby jiggles and waves the arms in fits of giggles
laying bricks:
  - a trowel scoops mortar and spreads it along a wall
  - one hand sets a brick down and wiggles it into place
  - the handle taps lightly several times to level the block
  - a blade scrapes along the joint and flicks the excess away
  - a mason bends, lifts, places and sidesteps in a repeating cycle
long jump:
  - an athlete sprints straight and launches forward from one foot
  - the legs keep cycling in the air through a long low flight
  - both feet shoot ahead as the torso folds over them
  - a jumper lands heels first and slides in a burst of sand
  - the arms circle overhead after a single takeoff at top speed
lunge:
  - one leg steps far forward and both knees bend deeply
  - the rear knee sinks towards the floor under an upright torso
  - the front foot pushes off to bring the body back to standing
  - a person travels in slow long strides that dip and rise
  - the hips drop straight down and lift again in a split stance
making a cake:
  - a whisk beats batter in fast circles inside a tilted bowl
  - a thick mixture is poured and scraped into a tin
  - a spatula smooths icing while the other hand spins the stand
  - both hands squeeze a piping bag in small swirls
  - one layer is lowered carefully on top of another
making a sandwich:
  - a knife spreads back and forth over a slice of bread
  - the fingers lay fillings one on top of another
  - a hand sets the top slice on and presses down
  - a blade saws diagonally and the halves are pulled apart
  - the arms reach out for ingredients and return to one small stack
making bed:
  - both arms fling a sheet up and let it billow down
  - a person bends to lift a corner and tuck fabric underneath
  - the palms sweep wide across the covers to flatten them
  - someone walks around a mattress tugging each side straight
  - pillows are shaken, patted and dropped into place
making jewelry:
  - the fingertips thread small beads one by one onto a string
  - a wrist turns pliers to curl a tiny loop
  - one hand wraps wire tightly around a pinched piece
  - two tools twist a little ring open and shut
  - the fingers knot a cord and draw it snug with minute movements
making pizza:
  - the fingertips press dough outward while turning it around
  - a disc is slapped between the hands and spun into the air
  - a ladle spirals from the centre out to the edge
  - a hand scatters toppings with quick shaking passes
  - a long paddle is thrust into an oven and jerked back
making snowman:
  - a stooping person rolls a growing ball along the ground
  - two people heave one large ball on top of another
  - the palms pat and rub around a rounded heap
  - someone scoops up handfuls and packs them into the gaps
  - a hand pokes small pieces into the head and the builder steps back
making sushi:
  - the fingertips spread and press rice out over a sheet
  - both hands roll a mat forward and squeeze along it
  - two fingers press a small mound cupped in the other palm
  - a knife draws through a roll in evenly spaced cuts
  - the hands dip in water and lay strips in a neat line
making tea:
  - a kettle is tilted to pour a thin steady stream
  - a hand bobs a bag up and down in a cup
  - a spoon circles quickly and taps the rim
  - the fingers hold a lid while a pot tips over several cups
  - a small scoop drops leaves in and the pot is gently swirled
marching:
  - ranks of people stride forward in exactly the same rhythm
  - stiff arms swing high opposite to each stepping leg
  - the knees lift and stamp together under rigid torsos
  - a column wheels around a corner while keeping its spacing
  - a formation halts at once and pivots sharply on the heel
massaging back:
  - both palms glide up beside the spine and fan over the shoulders
  - the thumbs press slow circles into a person lying face down
  - a therapist rocks forward to put weight through straight arms
  - the hands knead the shoulder muscles in alternating squeezes
  - a forearm slides slowly down the length of a still torso
massaging feet:
  - two thumbs push up along a sole in alternating strokes
  - one hand cups the heel while the other rotates the foot
  - the fingers pull and roll each toe in turn
  - the knuckles grind small circles into the arch
  - both hands wring a foot gently in opposite directions
massaging legs:
  - the hands slide from ankle to thigh in long slow strokes
  - the fingers squeeze and release a calf rhythmically
  - a therapist bends a knee and presses along the lifted shin
  - alternating palms roll the thigh muscle from side to side
  - firm upward pushes are followed by a light glide back down the limb
massaging person's head:
  - spread fingertips rub small circles all over a scalp
  - two hands press the temples and rotate slowly
  - the thumbs stroke outward across a resting forehead
  - joined palms tap and chop rapidly on the crown
  - a seated person's head lolls as fingers knead up from the nape
milking cow:
  - two fists squeeze and pull downward in alternation
  - a crouching person's forearms pump steadily beneath a standing animal
  - thin jets squirt into a pail with each closing of the fingers
  - the hands reach under and attach cups one after another
  - the wrists bob in a quick even rhythm while the body leans in still
mopping floor:
  - both arms swing a mop in wet figures of eight
  - a person steps slowly backward while swabbing from side to side
  - a mop is plunged into a bucket, twisted and lifted
  - the torso rocks as a long handle slides out and back
  - a mop head stays on the ground through smooth continuous strokes
motorcycling:
  - a rider and machine tilt together through a fast bend
  - the road rushes by as the horizon banks left and right
  - a motorbike accelerates away with the rider's legs motionless
  - the front wheel lifts and the body crouches over the bars
  - a rider stands on the pegs, flies off a bump and lands
moving furniture:
  - two people lift opposite ends and shuffle along in short steps
  - one carrier walks backward while glancing over a shoulder
  - a bulky object is tilted and pivoted through a doorway
  - a person leans low and shoves a heavy piece in jerks
  - the knees bend together to set a large load down slowly
mowing lawn:
  - a person walks steadily behind a machine with arms held forward
  - a mower is tipped, swung around and pushed back along the next strip
  - a seated rider trundles in long parallel passes
  - one arm yanks a starter cord before the slow walk begins
  - short pushes and pulls work around an edge as clippings spray out
news anchoring:
  - a seated presenter speaks straight ahead with small emphatic nods
  - the torso stays fixed while the lips move at an even pace
  - the eyes dip briefly as the hands square some papers
  - one host turns towards another and then faces forward again
  - folded hands part in slight gestures just above a desk
opening bottle:
  - one hand grips a neck while the other twists the cap
  - the wrist levers upward sharply and a top pops off
  - a corkscrew is turned round and round and then pulled
  - both thumbs ease a cork until it shoots out with foam
  - a palm strikes down on a bottle held against an edge
opening present:
  - the hands rip wrapping away in long quick tears
  - the fingers pull a ribbon loose and pick at tape
  - a child turns a parcel over and flings scraps aside
  - a lid is lifted and the head leans in to look
  - someone pulls a gift out and raises it with an excited bounce
paragliding:
  - a pilot runs down a slope until the feet leave the ground
  - a wide wing rises from behind and settles overhead
  - a seated figure drifts and banks in slow broad circles
  - one raised hand pulls down and the horizon gradually tilts
  - dangling legs sway as the land slides by far below
parasailing:
  - a towed person lifts gently backward off a boat deck
  - a canopy climbs steadily away at the end of a long line
  - hanging riders swing their legs while trailing a moving boat
  - a few running steps along the shore turn into a steep ascent
  - a harnessed pair sinks slowly, skims the water and is reeled in
parkour:
  - a runner vaults over obstacles without breaking stride
  - the body leaps across a gap and rolls on landing
  - the feet run up a wall and the arms haul the body over
  - a person springs from ledge to ledge and sticks each landing
  - sprints, swings and flips link together across changing heights
passing American football (in game):
  - a quarterback drops back and throws as two lines collide
  - many players burst into motion at once after a still set
  - a receiver cuts sharply and reaches for the ball with defenders chasing
  - a passer sidesteps rushing opponents and launches a long arc
  - a catch on the run ends in a tackle and a pile of bodies
passing American football (not in game):
  - a lone thrower cocks the ball by the ear and steps into the throw
  - two people lob a spiralling ball back and forth at leisure
  - the feet shuffle through a drop-back drill before an unhurried release
  - the arm comes over the top and finishes at the opposite hip
  - a partner catches with both hands, adjusts the grip and returns the pass
peeling apples:
  - one hand rotates a fruit steadily against a blade
  - a long ribbon of skin spirals down and dangles
  - the thumb guides a knife slowly around a curved surface
  - a crank spins an apple while its peel streams off
  - the wrists make small opposite turns from stem to base
peeling potatoes:
  - a peeler flicks away from the body in short quick strokes
  - the holding hand rolls a potato a little after each scrape
  - small strips fly off and drop in a pile
  - a knife tip digs and twists to remove a spot
  - the fingers slip off loose skin and reach for the next one
petting animal (not cat):
  - a hand ruffles and pats an animal's neck
  - a dog wags and rolls over while its belly is rubbed
  - a person crouches and extends an arm cautiously to stroke
  - the fingers scratch briskly behind ears as a muzzle nudges upward
  - a palm pats a broad flank several times and slides along it
petting cat:
  - a hand glides slowly from a cat's head to its tail
  - one finger scratches under a chin that stretches upward
  - a cat pushes its head into a palm and turns around
  - a small back arches to meet each soft stroke
  - the fingertips rub behind the ears while a tail curls lazily
picking fruit:
  - an arm reaches up, twists and tugs something free
  - a branch bends down and springs back after each pull
  - the hands move repeatedly between foliage and a basket
  - a crouching picker parts leaves and plucks with quick fingers
  - a person stretches, gathers a handful and steps along the row
planting trees:
  - a person lowers a sapling into a hole and holds it upright
  - the hands sweep soil inward and press around a stem
  - a foot stamps in a circle to firm the ground
  - a planter stabs a spade, stoops, slots in a seedling and strides on
  - one person steadies a trunk while another shovels earth back
plastering:
  - an arm sweeps a trowel up a wall in broad arcs
  - one hand scrapes a load off a board held in the other
  - the wrist changes angle at the end of each smoothing pass
  - a worker crouches and rises while pressing one long stroke
  - a float rubs flat overlapping circles across a ceiling or wall
playing accordion:
  - one arm draws the bellows open and squeezes them shut
  - the fingers run up and down a vertical keyboard at the chest
  - folds fan out and close slowly while both hands flutter
  - the torso sways with each long push and pull
  - the left wrist shakes the bellows in short rhythmic pulses
playing badminton:
  - a player leaps and whips a light racket overhead
  - a deep lunge to the net ends in a delicate flick
  - quick shuffling steps dart to a corner and back to the centre
  - a shuttle shoots up, slows and drops steeply between opponents
  - the wrist snaps in rapid flat exchanges at shoulder height
playing bagpipes:
  - one elbow slowly squeezes a bag against the ribs
  - straight fingers flutter on a pipe held low in front
  - the cheeks puff and relax while the upper body stays erect
  - a piper paces with slow measured steps as the fingers work
  - one foot beats time beneath an almost motionless playing stance
playing basketball:
  - players run, cut and pass while one bounces the ball
  - a defender slides sideways with arms spread to block a drive
  - several bodies jump together for a rebound
  - a group sprints to one end, turns and streams back
  - an attacker pivots, fakes and darts in for a layup
playing bass guitar:
  - two fingers walk alternately over thick strings
  - the thumb slaps down with a quick rotation of the forearm
  - the left hand shifts in wide stretches along a long neck
  - the head bobs with a groove as single notes are plucked
  - a finger hooks under a string and pops it outward
playing cards:
  - players take turns tossing a card onto a central pile
  - one hand plucks from a fan held in the other
  - a dealer flicks cards around the table in a circle
  - an arm reaches to draw and tucks the card among the rest
  - a hand slaps down suddenly and sweeps up the trick
playing cello:
  - a seated player draws a bow sideways low across the body
  - the left hand quivers and slides down an upright neck
  - the right elbow opens and closes in long level strokes
  - the torso sways around an instrument held between the knees
  - short bouncing bow strokes accompany fingers hammering beside the shoulder
playing chess:
  - a hand hovers, lifts one piece and sets it down nearby
  - two seated people stay still for long spells between single moves
  - a quick move is followed by a slap on a clock
  - the fingers swap one piece for another and carry it off
  - a player leans in and lowers the chin onto a hand
playing clarinet:
  - the fingers lift and fall along a tube pointing down from the mouth
  - the end of the instrument dips and circles with each phrase
  - a player snatches a breath and firms the lips again
  - both elbows float outward slightly as the torso sways
  - stacked hands ripple in fast runs in front of the chest
playing controller:
  - both thumbs jab and swivel while the hands stay clasped together
  - the index fingers twitch on triggers in irregular bursts
  - a seated player leans sideways and jerks the pad along
  - one thumb mashes rapidly as the other rolls a stick
  - the wrists tilt slightly beneath a head fixed straight ahead
playing cricket:
  - a bowler runs in and wheels a straight arm over
  - a batter steps forward and swings through a bouncing ball
  - two runners cross back and forth between the wickets
  - a fielder chases, stoops and hurls the ball back
  - a bat taps the ground, lifts and comes down in a block
playing cymbals:
  - both arms crash two plates together and sweep them apart
  - the hands rise and spread after a single glancing strike
  - two discs are pulled against the chest to stop their shaking
  - the forearms clash in short regular beats with flourishes between
  - a stick taps quickly on a plate that rocks and shimmers
playing didgeridoo:
  - the cheeks swell and collapse rhythmically against a long tube
  - a seated player stays almost still while the jaw pulses
  - one outstretched hand taps a beat on the pipe
  - the belly pumps with quick sniffs during unbroken blowing
  - the head nods slightly as the free hand undulates in the air
playing drums:
  - two sticks strike and rebound in fast alternation
  - crossed arms keep a steady beat while a knee pumps
  - the hands roll across several drums from one side to the other
  - an arm lashes out at a cymbal and returns to the groove
  - all four limbs move at different rates around a bouncing torso
playing flute:
  - the fingers flutter along a tube held out to one side
  - raised elbows and a tilted head sway together with the melody
  - the far end of the instrument rises and dips in small arcs
  - the shoulders lift for a quick breath between phrases
  - both arms bring a flute up level and roll it to the lip
playing guitar:
  - one hand picks at strings while the other shifts along the neck
  - the fingers change chord shapes and slide between frets
  - a player glances down and nods as the picking fingers ripple
  - the fretting wrist rocks to bend and shake a note
  - quick runs climb the fingerboard while the right forearm barely moves
playing harmonica:
  - cupped hands slide from side to side across the lips
  - one palm flaps open and shut in front of the mouth
  - the head shakes quickly against a small held instrument
  - the cheeks and chest pulse with rapid in and out breaths
  - a player hunches and rocks with both hands at the face
playing harp:
  - both hands pluck inward from opposite sides of upright strings
  - the fingers close into the palm and the wrist floats away
  - one arm sweeps across the strings in a long glide
  - the hands leapfrog towards the body in rippling runs
  - a seated player reaches far forward and draws back with lifted elbows
playing ice hockey:
  - skaters race and swerve in a pack with sticks held low
  - a stick flicks a puck from side to side during a fast glide
  - a player winds up and slaps a shot along the ice
  - two bodies slam together and slide apart
  - a goalkeeper drops to the knees and shoots out a leg
playing keyboard:
  - one hand holds chords while the other skips lightly over keys
  - a hand darts up to press a button and returns to playing
  - the fingers stab repeated rhythmic patterns with flat wrists
  - a standing player bobs while both hands shift sideways
  - the left hand rocks a wheel during a quick right-hand run
playing kickball:
  - a pitcher rolls a large ball underhand along the ground
  - a player runs up, boots the rolling ball and sprints away
  - fielders converge and catch a high ball with both arms
  - a runner rounds the bases while dodging a throw
  - a bouncing ball is chased down and flung towards a base
playing monopoly:
  - a fist shakes and spills dice onto a board
  - the fingers hop a token along the edge square by square
  - paper money is counted and handed across the table
  - a player draws a card, reads it and slips it back
  - seated people lean in by turns to place tiny pieces
playing organ:
  - the hands move up and down between stacked keyboards
  - both feet step heel and toe across a row of pedals
  - an arm shoots sideways to pull a stop
  - the fingers crawl smoothly and hold keys down for long chords
  - a seated body swivels on a bench as all the limbs play
playing paintball:
  - a player sprints in a crouch and slides behind cover
  - the torso leans out to aim and snaps back in
  - two fingers flutter on a trigger while the arms hold steady
  - the view jolts forward and swings quickly from side to side
  - someone stands, raises one hand and walks slowly away
playing piano:
  - the fingers of both hands ripple sideways along a row of keys
  - the wrists rise and drop weightily into chords
  - one hand leaps over the other and back
  - a seated player leans in and sways with the phrasing
  - the arms spread to opposite ends and converge in fast runs
playing poker:
  - a cupped hand bends up the corners of two cards
  - the fingers riffle and restack chips over and over
  - both hands slide a stack forward into the middle
  - a player taps the table or flicks cards away after a long stillness
  - a dealer turns cards over in a row and rakes in the pot
playing recorder:
  - the fingertips cover and uncover holes on a short pipe
  - a player holds the elbows low and blows with little head nods
  - single fingers lift distinctly just below the chin
  - the hands pause to find a position between simple notes
  - a small instrument is raised to the lips and bobs with each breath
playing saxophone:
  - curved fingers press keys on an instrument hanging at the side
  - the player arches back and lifts the bell on long notes
  - the knees dip and the shoulders roll with a swinging rhythm
  - the jaw works gently while the hands ripple at chest and hip
  - the torso and horn rock forward together through a phrase
playing squash or racquetball:
  - two players take turns swinging hard towards the same wall
  - a low lunge into a corner is followed by a quick backpedal
  - opponents circle around each other to regain the middle
  - a high cocked racket whips down through a low ball
  - a small ball ricochets rapidly while the feet stop and start
playing tennis:
  - a player tosses a ball up and reaches high to serve
  - the racket sweeps from low to high and wraps over the shoulder
  - side steps along the baseline lead into a two-handed backhand
  - a ball travels back and forth over a net between running opponents
  - a small hop precedes a dash forward and a punched volley
playing trombone:
  - one arm pushes a slide far out and pulls it back
  - the right hand jumps between positions while the head stays fixed
  - a long smooth extension of the elbow follows each glide in pitch
  - the whole horn swings up and down from the shoulder
  - the wrist jiggles the slide quickly between short breaths
playing trumpet:
  - three fingers pump valves on a horn held straight ahead
  - the bell tilts upward as the player leans back
  - both elbows stay lifted while the cheeks tighten and release
  - a horn is raised to the lips, played and lowered for a breath
  - one hand waves a mute in front of the bell
playing ukulele:
  - one finger flicks rapidly up and down over a tiny instrument
  - a loose wrist strums high against the chest
  - the left fingers hop between cramped shapes on a short neck
  - the head sways cheerfully over a light bouncing strum
  - the palm chops down to mute between quick small strokes
playing violin:
  - a bow travels diagonally up and down beside the chin
  - the left hand trembles on a neck held out from the shoulder
  - the right elbow rises and falls as the bow changes strings
  - fast short sawing strokes give way to one long draw
  - the upper body sways with the head tilted onto the instrument
playing volleyball:
  - a crouching player bumps the ball up with joined forearms
  - the fingertips push a ball high from above the forehead
  - an attacker leaps and smacks downward as blockers jump with raised arms
  - two teams shift and dive while a ball loops over a net
  - a server tosses, steps and strikes with an open hand
playing xylophone:
  - two mallets bounce alternately along a row of bars
  - the hands travel sideways together in quick rising runs
  - the wrists flutter in a rapid roll on one spot
  - a standing player sidesteps and leans to reach the far notes
  - light strokes spring back up as the arms spread and cross
pole vault:
  - an athlete sprints while gradually lowering a long pole
  - the pole plants and bends as the body swings upside down
  - the legs shoot skyward and the body turns over a bar
  - a vaulter pushes the pole away and falls from a great height
  - a fast run converts into a vertical rise and a landing on the back
presenting weather forecast:
  - a standing presenter sweeps one arm across a map
  - the body turns sideways to point and then faces front again
  - an open hand traces slow curves and circles in the air
  - a speaker steps aside as patterns drift behind
  - the palm pushes along to show a front moving while the talk continues
pull ups:
  - a hanging body rises until the chin passes a bar
  - the elbows pull down to the ribs and slowly straighten
  - the legs dangle as the torso travels vertically in repetitions
  - a person jumps to grip overhead and settles into a hang
  - the hips kick to help a last straining pull
pumping fist:
  - a clenched hand punches upward again and again
  - one elbow is yanked down to the side in triumph
  - a raised forearm pulses forward in time with a beat
  - the body bounces as a fist circles above the head
  - a person crouches slightly and shakes a tight fist
pumping gas:
  - a hand lifts a nozzle and swings it across to a vehicle
  - the wrist flips a flap open and unscrews a cap
  - a person pushes a spout in, squeezes and stands waiting
  - a nozzle is jiggled, withdrawn and hung back up
  - a finger presses buttons before the body turns with a trailing hose
punching bag:
  - the fists thud into a hanging bag that jolts and swings
  - a boxer circles a swaying target and throws short combinations
  - the hips twist behind heavy hooks from either side
  - each hand snaps out straight and returns to the chin
  - raised fists roll over one another against a rapidly rebounding ball
punching person (boxing):
  - two fighters bounce and circle while trading jabs
  - a fist lands and the other person's head snaps back
  - a boxer ducks under a swing and counters with a hook
  - one opponent advances with a flurry as the other covers up
  - the pair clinches, breaks apart and steps in to strike again
push up:
  - a straight horizontal body lowers to the floor and presses back up
  - the elbows bend and extend while the hands and toes stay planted
  - the shoulders bob vertically as the body pivots at the feet
  - the chest hovers low for a moment before a strong push
  - a person drops into a plank and pumps out even repetitions
pushing car:
  - people lean steeply into a vehicle and drive with their legs
  - a car creeps forward and gathers speed as the steps quicken
  - the feet slip and dig in behind braced arms
  - a group rocks a stuck vehicle back and forth in unison
  - someone walks beside an open door, shoving and steering at once
pushing cart:
  - a person walks with both hands fixed on a rolling trolley
  - the body swings wide to steer a cart around a corner
  - someone runs a few steps, hops on and coasts
  - a toddler totters forward behind a wheeled frame
  - a cart slows, stops and moves off just ahead of the legs
pushing wheelchair:
  - one person walks steadily behind another who glides along seated
  - the handles are pressed down to tip the front wheels over a kerb
  - a helper leans forward and shortens stride on a ramp
  - a chair pivots as the walker steps around behind it
  - a seated person's arms thrust the rims forward and swing back
reading book:
  - a hand turns a page after a long still pause
  - the lowered head shifts slightly as the eyes scan each line
  - one finger slides slowly along beneath the words
  - a reader swings an open book outward and brings it back
  - the lips move softly while both hands hold the covers steady
reading newspaper:
  - both arms spread wide to open a large sheet
  - the hands come together and part again to turn a floppy page
  - the head travels slowly down a column and jumps back up
  - a reader shakes the paper straight and folds it over
  - a raised sheet dips briefly as the person looks over it
recording music:
  - a singer leans towards a microphone with one hand at an ear
  - the fingers nudge faders and twist knobs by small amounts
  - a seated person nods in time while clicking and tapping pads
  - a musician plays a passage, stops and starts over
  - someone swivels between an instrument and a desk of controls
riding a bike:
  - the knees rise and fall alternately as the feet circle
  - a cyclist rolls smoothly forward with a quiet upper body
  - a rider pushes off, wobbles and settles into pedalling
  - the legs stop turning as the bicycle coasts around a bend
  - one foot reaches down while the wheels slow to a halt
riding camel:
  - a high rider rocks forward and back with a slow rolling gait
  - the animal rises rear first and pitches its passenger forward
  - both legs on one side swing together in long strides
  - a string of mounts plods along with swaying riders
  - the front knees fold and the rider lurches as the camel kneels
riding elephant:
  - riders sway slowly from side to side high on a broad back
  - massive legs step ponderously while ears flap and a trunk swings
  - a seat tilts and rolls with each heavy stride
  - a person clambers up a bent leg and straddles the neck
  - the animal wades and sinks down as its passengers cling on
riding mechanical bull:
  - a rider whips forward and back on a machine bucking in place
  - one arm waves overhead while the seat spins and reverses
  - the hips slide and the torso counters each sudden tilt
  - slow rocking builds into fast jerky rotation
  - a person slips sideways and tumbles off onto a bouncing mat
riding mountain bike:
  - a standing rider rattles downhill with elbows and knees absorbing bumps
  - a bicycle launches off a jump and lands with a deep compression
  - the view shakes and weaves quickly along a narrow trail
  - a cyclist leans hard into a banked turn and skids out
  - the hips shift far back as the front wheel drops over rocks
riding mule:
  - a rider jiggles on an animal taking short quick steps
  - a file of mounts picks its way slowly around tight bends
  - dangling heels nudge the flanks to urge the animal on
  - long ears and a low head bob in front of a swaying rider
  - the mount balks, turns and sets off in a choppy trot
riding or walking with horse:
  - a rider rises and sits in rhythm with a trot
  - a person walks beside a nodding horse with one arm on the lead
  - the hips roll with a rocking canter while the hands stay low
  - four legs stride evenly as horse and rider curve around
  - a rider folds forward as the animal stretches into a gallop
riding scooter:
  - one foot kicks back along the ground while the other stays on a deck
  - an upright rider coasts with both hands on a narrow bar
  - a few quick pushes alternate with long glides
  - a rider hops and whips the deck around beneath the feet
  - a seated person pulls away smoothly, lifts the feet and weaves along
riding unicycle:
  - the legs pedal quickly beneath an upright body with arms waving
  - a single wheel wiggles left and right with each stroke
  - a rider rocks back and forth on the spot to balance
  - one hand grips the seat as the wheel hops onto a ledge
  - a person steps up, teeters forward and rolls off in jerks
ripping paper:
  - two hands pinch an edge and pull in opposite directions
  - the arms fly apart as a sheet suddenly gives way
  - torn halves are stacked and torn again
  - the fingers peel a strip slowly down the length of a page
  - a baby tugs and flaps a sheet until pieces come away
robot dancing:
  - the limbs move one joint at a time and stop dead
  - stiff bent arms swivel with a small jolt at each halt
  - the head turns separately before the rigid torso follows
  - a forearm swings loosely from a fixed elbow like a hinge
  - a dancer tilts and glides at constant speed between frozen poses
rock climbing:
  - one hand stretches to a hold while the other limbs stay fixed
  - a foot steps high and the hips shift over it
  - a climber pauses to shake out an arm and reach behind for chalk
  - the body sinks and then lunges upward to a distant grip
  - spread limbs creep irregularly up and across a steep face
rock scissors paper:
  - two people pump their fists three times in unison
  - on the last beat each hand snaps into a shape
  - a fist bounces on an open palm before two fingers shoot out
  - the hands freeze for an instant, pull back and start another round
  - one flat hand covers the other's fist after a quick count
roller skating:
  - the legs stride outward in turn as the body rolls ahead
  - the arms swing across a forward-leaning torso with each push
  - the feet weave and crisscross quickly through a line of cones
  - a skater swivels to roll backward with swaying hips
  - clumping little steps lead to a coast and a dragged toe stop
running on treadmill:
  - the legs stride quickly while the body stays in one place
  - each foot lands and is carried backward by a moving belt
  - the head bounces at a constant rate as the arms pump
  - a runner reaches forward to press a button and the pace quickens
  - the hands grab the rails and the feet hop to the sides
sailing:
  - a boat heels over and slices steadily through waves
  - the crew ducks and changes sides as a boom swings across
  - the arms haul a line quickly and grind a winch
  - sailors lean far out backward while the hull rises and falls
  - a sail flaps, fills and pivots slowly with the turning bow
salsa dancing:
  - partners step forward and back in a quick, quick, slow rhythm
  - the hips roll with each small change of weight
  - a raised hand leads a partner through rapid spins
  - linked arms weave over heads as a couple swaps places
  - the feet tap fast patterns while the shoulders shimmy
sanding floor:
  - a person creeps forward behind a heavy vibrating machine
  - a sander is drawn slowly backward along the same straight lane
  - a kneeling worker swings a small tool in arcs along the edge
  - both arms push a block to and fro with the grain
  - a rotating machine drifts from side to side in front of the hips
scrambling eggs:
  - a fork whips around a bowl in rapid little ovals
  - a spatula drags from the rim of a pan to its centre
  - the wrist stirs and folds without pause as the mixture thickens
  - short chopping strokes break up soft curds
  - a pan is lifted, tipped and scraped out over a plate
scuba diving:
  - a horizontal body drifts forward with slow fin kicks
  - bursts of bubbles rise at intervals from a hovering diver
  - the arms stay folded while the legs sweep lazily at depth
  - a diver turns weightlessly and makes a slow hand signal
  - a person rolls backward off a boat and sinks gradually
setting table:
  - a person leans over and lowers a plate at each place
  - the hands lay cutlery down on the left and then the right
  - the fingertips nudge a glass slightly into line
  - someone circles a table repeating the same placing movements
  - both arms spread a cloth and tug its edges even
shaking hands:
  - two people extend their right arms and clasp
  - joined hands pump up and down a few times
  - a person steps forward with a nod and offers a hand
  - a free hand comes up to pat the other's arm during the grip
  - the clasp releases and the arm swings on to the next person
shaking head:
  - the head turns left and right repeatedly above still shoulders
  - a quick small waggle of the face slows and stops
  - the chin swings widely from shoulder to shoulder
  - a baby twists the head to and fro so hard the body wobbles
  - hair and cheeks fling sideways with each rapid reversal
sharpening knives:
  - a blade slides forward and back over a stone at a fixed angle
  - a knife sweeps down alternate sides of a rod in quick strokes
  - the fingertips press on the steel and travel from heel to tip
  - a hand pulls a blade through a slot several times
  - the wrist turns the knife over and a thumb brushes the edge
sharpening pencil:
  - the fingers twist a pencil in short repeated turns
  - one hand whirls a little crank while the other holds steady
  - a thumb pushes a blade away in tiny shaving strokes
  - a curl of shaving grows as the wrists rotate against each other
  - a pencil is pushed in, held and drawn out for a look
shaving head:
  - clippers travel from the forehead over the crown in slow strips
  - clumps of hair slide off and fall after each pass
  - a hand reaches behind to draw a razor up from the nape
  - a palm rubs over the scalp between strokes
  - the head bows and tilts while an ear is folded down
shaving legs:
  - a razor is drawn from ankle to knee in long strokes
  - a person bends over a propped leg and spreads foam along it
  - the hand lifts away to rinse and starts a parallel pass
  - the knee turns outward so the arm can reach behind the calf
  - short careful flicks go around the kneecap before a palm smooths the shin
shearing sheep:
  - a stooped shearer pushes a handpiece in long strokes along an animal
  - the fleece peels away and rolls down in one mass
  - the knees shuffle to rotate a sheep held between the legs
  - one hand stretches the skin while the other arm drives forward
  - an animal is tipped onto its rump and dragged backward
shining shoes:
  - a brush swishes rapidly from side to side over a toe
  - both hands seesaw a taut cloth across a shoe
  - a wrapped fingertip works polish in tiny circles
  - a crouched worker's elbows pump quickly around a propped foot
  - a hand dabs into a tin and rubs along to the heel
shooting basketball:
  - the knees dip and the arms extend to release a ball overhead
  - the wrist flops forward and hangs after the shot
  - a player jumps straight up and lets go at the peak
  - a ball rises in a high arc and drops towards the hoop
  - a few bounces and a pause lead into one smooth upward push
shooting goal (soccer):
  - a striker runs in and drives the ball hard towards the net
  - a goalkeeper dives sideways as a shot flies past
  - an attacker takes a touch, cuts past a defender and fires
  - a wall of players jumps while the ball curls over
  - the net bulges and the shooter wheels away running
shot put:
  - an athlete crouches with a weight tucked against the neck
  - the body glides backward low and then twists upward
  - one arm punches out from the shoulder at a steep angle
  - a tight spin with the elbow raised ends in an explosive shove
  - the feet switch and hop to stop as a heavy ball arcs away
shoveling snow:
  - a person pushes a wide shovel along the ground in a straight run
  - the knees bend and the arms heave a load to one side
  - powder flies off the blade at the end of every swing
  - a stooped figure repeats scoop, lift and toss while inching forward
  - the shovel jabs and scrapes before being knocked clean
shredding paper:
  - a hand lowers a sheet into a slot and lets go
  - a page sinks at constant speed while trembling slightly
  - thin strips stream downward and curl into a heap
  - the arm goes back and forth feeding sheets from a pile
  - rotating teeth grab a stack and drag it inward
shuffling cards:
  - both thumbs release two halves in a rapid interleaving riffle
  - the hands arch a deck and let it cascade flat
  - one hand chops small packets down into the other
  - the fingers cut, swivel and restack parts of a pack
  - the edges are squared with quick taps before the deck is split again
side kick:
  - one knee draws up and the heel thrusts straight out sideways
  - the torso tilts away as the leg extends level with the hip
  - a fighter skips sideways and stamps a foot into a target
  - the standing foot pivots and the hips turn over
  - an extended leg holds briefly, folds back and returns to the floor
sign language interpreting:
  - both hands form rapid changing shapes in front of the chest
  - the fingers touch the chin or forehead and move outward
  - crisp arm gestures flow in phrases with lively facial movement
  - one raised hand flickers through letters while the other waits
  - the shoulders shift from side to side and the hands clasp during pauses
singing:
  - the mouth opens wide and holds on long notes
  - the chest rises with a breath before each sustained phrase
  - a performer sways and slowly stretches out one arm
  - the head tilts back as a microphone is drawn away
  - the lips shape words in rhythm while the body rocks gently
situp:
  - the torso curls up from the floor towards bent knees
  - the back rolls down flat and rises again at once
  - the hands stay behind the head as the elbows swing forward
  - the upper body hinges repeatedly while the feet remain anchored
  - a lying person comes up with a twist to alternate sides
skateboarding:
  - a rider pushes with one foot and then rolls standing sideways
  - a crouch and pop send the board flipping under the feet
  - the body slides along a rail with arms out and drops off
  - a skater swoops up a ramp, pivots and rolls back down
  - the knees lean in and out to carve gentle curves
ski jumping:
  - a tucked skier accelerates straight down a steep ramp
  - the legs snap straight and the body stretches forward over the skis
  - a rigid figure sails a long way with ski tips spread
  - a jumper touches down with one foot ahead and arms wide
  - a skier shoots off a lip, rotates in the air and lands gliding
skiing (not slalom or crosscountry):
  - a skier descends in wide flowing turns from side to side
  - the knees flex and extend as powder sprays from each curve
  - a pole touches down lightly before the hips cross over
  - the legs bounce together over bumps beneath a quiet torso
  - a beginner slides slowly downhill with the legs in a wedge
skiing crosscountry:
  - opposite arm and leg reach forward in long gliding strides
  - both poles plant together and the torso crunches down over them
  - the skis push outward alternately in a skating rhythm
  - a skier climbs a slope with short quick kicking steps
  - a line of racers bobs steadily along level ground
skiing slalom:
  - a racer snaps through tight turns in a rapid left and right rhythm
  - the legs swing far out sideways while the chest faces downhill
  - a forearm knocks each gate down and it whips back up
  - the hips drop close to the snow at every change of edge
  - a skier lunges from the start and zigzags at high speed
skipping rope:
  - the feet make small quick hops as a rope whips underneath
  - the wrists turn tight circles beside the hips
  - a person bounces from foot to foot in one spot
  - the arms cross and uncross between steady jumps
  - two turners swing a long rope while another runs in and jumps
skydiving:
  - a person tumbles out of an aircraft and drops away
  - an arched body floats belly down with limbs buffeted by wind
  - falling figures drift together, link hands and rotate
  - a canopy streams open and jerks the body upright
  - the legs lift for a swooping slide onto the ground
slacklining:
  - a person places one foot slowly ahead of the other on a swaying line
  - raised arms wave from side to side to keep balance
  - one leg swings outward as the hips wobble
  - the body bounces off a springy strap from seat to feet
  - a trembling knee straightens as the walker mounts and steadies
slapping:
  - an open hand swings sideways into someone's cheek
  - the head whips to one side and a hand rises to the face
  - an arm draws back, measures the distance and lashes out
  - two people take turns striking and recoiling
  - a quick flat smack makes the other person flinch away
sled dog racing:
  - a string of dogs lopes in pairs with a sled gliding behind
  - a standing driver kicks one leg back to help the team
  - many legs churn rapidly as the line snakes around a bend
  - the musher crouches and leans on the runners through a turn
  - dogs leap against their harnesses and then surge forward together
smoking:
  - two fingers bring a cigarette to the lips and lower it
  - the cheeks hollow briefly before the head turns to exhale
  - a fingertip taps ash off with the arm hanging loose
  - cupped hands rise and a thumb flicks a lighter
  - a thin stream of smoke drifts away between unhurried puffs
smoking hookah:
  - a hand holds a hose to the mouth through a long draw
  - the head tilts back and a thick cloud rolls slowly out
  - the jaw pulses to push out a series of drifting rings
  - a reclining person passes a mouthpiece across to a neighbour
  - small tongs shift coals before the smoker leans back to inhale
snatch weight lifting:
  - a barbell flies from the floor to overhead in one movement
  - the lifter drops into a deep squat under wide locked arms
  - a slow first pull bursts into a violent hip extension
  - the body stands up carefully while balancing the bar above the head
  - widely spaced hands guide the weight forward and let it fall
sneezing:
  - the head drifts back and then snaps forward suddenly
  - the eyes squeeze shut as the whole upper body jolts
  - a hand or elbow flies up to cover the nose
  - short hitching breaths build to one explosive spasm
  - a person jerks twice in quick succession, blinks and recovers
sniffing:
  - a hand brings something under the nose and holds it there
  - the head leans in with a few tiny quick inhalations
  - the nostrils twitch as the face moves along an object
  - the chest and chin lift with one slow deep breath in
  - a person takes a whiff and pulls the head back sharply
snorkeling:
  - a swimmer floats face down and flutters the fins gently
  - the body bobs with the surface swell while the arms trail
  - the submerged head turns slowly from side to side
  - a person folds at the waist, dives briefly and rises again
  - the hands scull lazily as the body drifts along the surface
snowboarding:
  - a sideways rider rocks from heel edge to toe edge down a slope
  - both feet swing together as the board carves a long curve
  - a crouched rider launches, grabs the board and spins
  - the free arms counterbalance while the tail skids and sprays
  - a boarder hops onto a rail, slides across and rides away
snowkiting:
  - a rider is towed quickly across flat snow while leaning back
  - a kite sweeps through the sky and the skier accelerates after it
  - the arms steer a bar as the edges cut a straight track
  - a figure lifts off a slope, hangs and settles softly
  - a rider is pulled uphill, slows and swings around the other way
snowmobiling:
  - a low machine speeds over snow with a plume flying behind
  - a standing rider throws body weight sideways to carve through powder
  - the front skis lift and slap down over bumps
  - a sled charges up a hill and arcs back down
  - the handlebars jiggle as a trail rushes towards the viewer
somersaulting:
  - a person tucks the head and rolls forward over the back
  - the hips tip over the shoulders and the feet come round to land
  - a tightly curled body turns a full circle in the air
  - the hands press down as the legs push off from a squat
  - a roll ends with the arms reaching forward to stand up
spinning poi:
  - two weights on cords whirl in circles on either side of the body
  - the wrists cross and uncross in a continuous weaving pattern
  - long arm sweeps carry small fast loops around like petals
  - a performer turns smoothly as the orbits pass overhead and behind
  - twin arcs swing in opposite directions, stall and reverse
spray painting:
  - a hand sweeps a can in even passes without touching the surface
  - the forearm shakes a can rapidly between short bursts
  - the whole arm traces large curves as the body steps along a wall
  - a spray gun moves level from side to side in overlapping bands
  - a person crouches and stretches to follow an outline with mist
spraying:
  - a hand squeezes a trigger repeatedly and mist puffs outward
  - a walking person waves a wand slowly from left to right
  - one arm pumps a lever while the other aims a nozzle
  - a jet fans out and swings around as the wrist turns
  - a cloud of droplets trails behind a steadily moving machine
springboard diving:
  - a diver steps, hops and rides a flexing board upward
  - the arms circle as the board bends and recoils
  - the body folds into fast somersaults and opens to a straight line
  - a vertical entry follows a high narrow arc while the board keeps vibrating
  - a person balances backward on the tip, pumps and springs off
squat:
  - the hips sink back and down as both knees bend
  - the body drives straight up from a deep crouch
  - a bar on the shoulders travels vertically above planted feet
  - the arms reach forward as the thighs lower to level
  - a slow descent and brief pause alternate with a strong rise
sticking tongue out:
  - the tongue pokes out between the lips and slips back in
  - the mouth opens and the tongue stretches down towards the chin
  - an extended tongue wags quickly from side to side
  - the head juts forward with a brief teasing flick of the tongue
  - a baby pushes the tongue in and out again and again
stomping grapes:
  - the knees pump up and down as bare feet tread in a tub
  - a person tramples on the spot while gripping the rim
  - people link arms and circle with heavy squelching steps
  - each foot pulls up slowly and plunges back with a splash
  - contestants stamp at frantic speed with their torsos bent forward
stretching arm:
  - one arm is drawn across the chest and held by the other
  - a hand pulls the opposite elbow slowly down behind the head
  - interlaced fingers push upward until the arms are long
  - a palm rests on a wall while the torso turns gradually away
  - an extended wrist is eased back, held and shaken loose
stretching leg:
  - the torso folds slowly over a straight leg and stays there
  - a hand pulls one heel up behind while the body balances
  - the feet slide gradually apart towards a split
  - a lying person draws a raised leg gently towards the chest
  - the hips ease forward with small pulses before the sides are switched
strumming guitar:
  - the forearm swings down and up across all the strings
  - a steady pendulum of the wrist continues through each chord change
  - strong downstrokes mix with light upstrokes in a repeating pattern
  - the fretting hand holds still while the other sweeps rhythmically
  - one slow brush over the strings builds into brisk even strokes
surfing crowd:
  - a horizontal body is passed along above many raised hands
  - a performer leaps from a stage and lands on upstretched arms
  - the limbs flop and tilt as the person lurches overhead
  - a ripple of reaching hands travels with the carried figure
  - someone rolls, dips into a bouncing crowd and is pushed up again
surfing water:
  - a prone paddler pops up to a crouch as a wave lifts the board
  - a rider drops down a moving face and turns along it
  - the shoulders twist to snap the board off the crest
  - the knees pump for speed just ahead of breaking foam
  - a surfer glides with arms spread and finally topples into the wash
sweeping floor:
  - a broom flicks along the ground in short strokes to one side
  - the bristles lift and return after each brushing pass
  - a person takes small steps while herding dust into a pile
  - someone stoops and brushes debris into a pan
  - both arms shove a wide broom ahead in brisk jabs
swimming backstroke:
  - a swimmer lying face up windmills straight arms alternately
  - each arm rises from the hip and enters behind the head
  - the shoulders roll from side to side under a steady face
  - the feet flutter upward as the body travels head first
  - a swimmer arches backward off the wall and surfaces stroking
swimming breast stroke:
  - both hands sweep outward, tuck under the chest and shoot forward
  - the heels draw up and kick around like a frog
  - the head and shoulders bob up once in every stroke
  - a long glide separates each symmetrical pull and kick
  - a swimmer advances in surges with the arms staying underwater
swimming butterfly stroke:
  - both arms swing forward together over the water
  - a wave runs from the chest through the hips to joined feet
  - the shoulders lunge out and plunge back with a wide splash
  - the legs whip down together twice for every arm cycle
  - the chin skims ahead as the hands fling out from the hips
swing dancing:
  - partners spring apart to arm's length and whip back together
  - bent knees bounce through rock steps and quick triple steps
  - a couple whirls around a shared centre with lively kicks
  - one dancer is flung up over the other's hip or back
  - the follower swivels the hips and twirls under a lifted arm
swinging legs:
  - dangling lower legs kick forward and back alternately
  - a standing person swings one straight leg like a pendulum
  - a leg sweeps across the body and out to the side repeatedly
  - the feet sway idly beneath a motionless seated torso
  - a loose swing from the hip grows higher while one hand holds a support
swinging on something:
  - a seated body sweeps forward and back in a long arc
  - the legs stretch out on the way up and fold on the return
  - a person hangs from a rope and swoops out and away
  - the motion slows at each peak and rushes through the bottom
  - an adult gives a push each time a child swings back
sword fighting:
  - two opponents slash and parry with blades meeting between them
  - one fighter lunges forward as the other springs back
  - the pair circles warily before a sudden flurry of blows
  - an overhead cut is blocked and answered from the side
  - quick shuffling steps advance and retreat behind an extended weapon
tai chi:
  - the arms float through slow rounded paths without stopping
  - the weight pours gradually from one bent leg to the other
  - a heel is set down softly as both palms press forward
  - the waist turns and the hands drift past like clouds
  - a group sinks, pivots and rises together at an even slow pace
taking a shower:
  - the hands rub over the arms and chest under falling water
  - a person tilts the face upward and wipes it with both palms
  - the body turns slowly on the spot beneath a stream
  - one arm lifts while the other scrubs beneath it
  - a hand moves a spray head around the shoulders and back
tango dancing:
  - a closely held couple walks in long gliding steps with sudden pauses
  - one leg hooks and flicks sharply between the partner's legs
  - the follower pivots through figures of eight with the chest kept close
  - the heads snap around as the pair changes direction
  - a foot traces a slow circle before a deep lunging dip
tap dancing:
  - the heels and toes strike the floor in very rapid patterns
  - a loose ankle brushes forward and back between small hops
  - the arms swing lightly while the feet do nearly all the work
  - a dancer stamps, shuffles and turns on one small patch
  - both feet scrape outward and land again in a quick flutter
tapping guitar:
  - the fingers of both hands hammer directly onto the fretboard
  - the picking hand reaches over the neck and pecks at the strings
  - one finger taps and flicks off in very fast repeating cycles
  - two hands slide along the neck together with no strumming
  - a palm knocks the guitar body between rippling finger strikes
tapping pen:
  - a pen seesaws quickly between the fingers against a desk
  - the heel of the hand thumps between clicks of the tip
  - two pens rattle out a beat with small wrist flicks
  - a tip scrapes sideways and taps in a looping rhythm
  - one hand bounces a pen idly while the forearm rests
tasting beer:
  - a glass is raised to eye level and tilted for a look
  - the wrist swirls a drink before the nose dips in
  - a small slow sip is followed by lip smacking and a nod
  - a bottle pours gently into a slanted glass that gradually straightens
  - a taster lowers the glass, pauses and gestures while talking
tasting food:
  - a small spoonful is lifted cautiously to the lips
  - the jaw chews slowly and stops while the head tilts
  - a person blows on a morsel and takes a tentative nibble
  - the face screws up or nods after one mouthful
  - a fingertip dips, touches the tongue and pulls away
testifying:
  - a person raises one hand and holds it still while speaking
  - a seated witness leans to a microphone and talks with little movement
  - the head dips to read and lifts to address listeners
  - restrained hand gestures punctuate a long steady statement
  - a speaker turns slightly to a questioner and gives a short nod
texting:
  - both thumbs tap rapidly on a phone held low
  - the bowed head stays fixed while the fingers twitch
  - one thumb swipes, hovers and resumes typing
  - bursts of tiny taps alternate with motionless reading
  - a person walks slowly with hands together and glances up briefly
throwing axe:
  - both hands take an axe behind the head and hurl it forward
  - a thrower steps ahead and releases with the arms stretched level
  - an axe turns end over end and stops dead in a target
  - one forearm rocks slowly to aim before a chopping release
  - a person walks up and levers the stuck blade out
throwing ball:
  - an arm swings back and flings a ball forward over the shoulder
  - a gentle underhand swing lobs a ball in a soft arc
  - the opposite foot steps out as the trunk turns into the toss
  - a small child jerks both arms and a ball drops just ahead
  - the hand opens and trails down while a ball flies away
throwing discus:
  - an athlete winds a straight arm far back with the torso twisting
  - the body whirls one and a half turns across a circle
  - one leg sweeps wide while the throwing arm trails behind
  - a flat sidearm sling sends a disc climbing away
  - the thrower keeps spinning on one foot after the release
tickling:
  - wiggling fingers dart at someone's ribs and belly
  - a person squirms, curls up and kicks with laughter
  - the hands creep closer, pounce and pull back
  - an elbow clamps down as the body twists away from poking fingers
  - the fingertips flutter on a sole and the foot jerks free
tobogganing:
  - a seated rider slides downhill and steadily gathers speed
  - the hands paddle at the ground to set a sled moving
  - a sled bounces over bumps and slews sideways
  - a person runs, flops belly first and shoots down a slope
  - the heels dig in before the riders tip over and roll
tossing coin:
  - a thumb flicks upward and a coin spins into the air
  - the head follows a small object up and back down
  - one hand snatches a falling coin and slaps it onto the other
  - a covering palm lifts slowly as people lean in
  - a short upward jerk of the forearm is followed by a stoop to look
tossing salad:
  - two utensils scoop from below and let leaves tumble back
  - both hands lift and turn the contents of a bowl lightly
  - a hand drizzles in circles before the mixing resumes
  - a bowl is flicked so that loose pieces jump and fall
  - the wrists roll inward repeatedly while the bowl is edged around
training dog:
  - a hand signal is given and a dog drops into a sit
  - a person lures an animal in a circle with a closed hand
  - a trainer backs away with one palm raised and then beckons
  - a dog rolls over or lifts a paw and a hand darts down with a treat
  - handler and dog walk, halt and turn together
trapezing:
  - a body hanging from a bar sweeps through a huge arc
  - the legs beat forward and back to drive the swing higher
  - a flyer lets go, somersaults and is caught by the wrists
  - a performer hooks the knees over and unfolds upside down
  - an acrobat rolls slowly around a suspended bar and drops to a net
trimming or shaving beard:
  - a razor pulls down the cheek in short strokes
  - the chin lifts as a trimmer runs up the neck
  - the mouth twists sideways while fingers stretch the skin
  - the head turns from side to side between passes along the jaw
  - a comb and scissors make small snips around the chin
trimming trees:
  - both arms open and close long shears among branches
  - a saw strokes back and forth until a limb sags and drops
  - a person reaches overhead with a pole and tugs downward
  - a powered blade sweeps along foliage as clippings shower down
  - a roped worker leans out, cuts and tosses a branch away
triple jump:
  - a sprinter takes a hop, a long step and a final jump
  - the same foot lands and takes off again before the legs switch
  - three huge bounds follow one another along a runway
  - both arms swing hard as the front knee hangs high between contacts
  - the last of several leaps ends feet first in a pit
tying bow tie:
  - the fingers fold one end into a loop just under the chin
  - a fingertip pokes a second fold through a gap behind the knot
  - both hands tug opposite loops outward at the throat
  - the chin stays raised while short ends are crossed and flipped
  - small sideways wiggles even out the two wings
tying knot (not on a tie):
  - the hands form a loop and pass a rope end through it
  - one end is wound several times around a held line
  - both fists pull apart to draw a knot tight
  - the fingers cross two cords slowly, over and then under
  - a thumb pinches a crossing while the other hand slides the coils together
tying tie:
  - one hand wraps a long end around the other below the collar
  - the wide end is flipped up through the neck loop and dropped
  - the fingers feed the tip down through the front and pull it long
  - one hand slides a knot up to the throat as the other pulls down
  - the hands adjust two hanging lengths and finally fold the collar down
unboxing:
  - a blade runs along a seam and the flaps are folded outward
  - both hands wiggle a lid upward until it slides free
  - items are lifted out one at a time and set aside
  - the fingers peel off a film and unwrap a small part
  - the wrists turn a product over slowly to show each side
unloading truck:
  - a person pulls a box from a vehicle, turns and carries it off
  - loads swing from hand to hand down a chain of workers
  - a truck bed tilts slowly and its contents slide out
  - a forklift raises a pallet, reverses and lowers it
  - a worker backs a trolley down a ramp and walks up again
using computer:
  - the fingers patter on keys in bursts with the wrists resting
  - one hand slides a mouse in small jerks and clicks
  - a seated person leans towards a screen and barely moves
  - the right hand hops between typing and pointing
  - the head glances down at the fingers and back up
using remote controller (not gaming):
  - one arm extends to point a handset and the thumb presses
  - a thumb moves between buttons with pauses after each push
  - the wrist gives a small forward jab with every click
  - a person looks down at one hand, aims it and looks ahead
  - a remote is picked up, shaken, pointed and laid down
using segway:
  - a standing rider holds a handlebar and glides with still legs
  - the whole body tilts forward to start and back to stop
  - a post leans sideways and the platform pivots in place
  - a file of upright riders curves along at constant speed
  - a learner steps up and rocks jerkily to and fro
vault:
  - a gymnast sprints down a runway and punches off a springboard
  - the hands strike a table and the body rebounds high
  - a round-off leads into a backward dive onto the apparatus
  - one brief flight of flips and twists ends in a stuck landing
  - the legs whip overhead as a straight body passes through handstand
waiting in line:
  - people standing one behind another shift their weight idly
  - a queue shuffles a step forward and stops again
  - someone leans sideways and cranes to see ahead
  - the arms fold and unfold while the feet stay put
  - a gap opens and closes as each person moves up in turn
walking the dog:
  - a person strolls while a dog trots ahead on a lead
  - one arm is tugged forward and the steps briefly quicken
  - the walker halts as the animal veers off to sniff
  - four quick legs keep pace beside two slower ones
  - a hand reels in a leash as the pair turns a corner
washing dishes:
  - a sponge circles over a plate that the other hand rotates
  - a dish is tilted under running water and shaken
  - the arms plunge into a sink and come up scrubbing
  - a hand twists inside a cup and sets it on a rack
  - a person repeats pick up, rub, rinse and stack with the head bowed
washing feet:
  - cupped hands scoop water over a foot in a basin
  - a bent person rubs around the heel and between the toes
  - a kneeling helper lifts a foot and pours slowly over it
  - one foot rubs against the other under a stream
  - a towel is wrapped around and patted from ankle to toe
washing hair:
  - all the fingers scrub vigorously over a lathered scalp
  - the head bends under water while the hands rake through
  - a spray moves along the hairline as a palm shields the face
  - both hands pile wet hair up and knead it
  - the fists squeeze down the length to wring out water
washing hands:
  - the palms rub quickly together under a tap
  - the fingers interlace and slide back and forth
  - each hand rolls over the back of the other in turn
  - a fist twists around one thumb and then the opposite wrist
  - a press on a dispenser starts the rubbing and a flick of drops ends it
water skiing:
  - a crouched skier is pulled up out of the water to standing
  - a rider leans back with straight arms while skimming behind a boat
  - the body swings wide across the wake and cuts back
  - each deep leaning turn throws up a tall curtain of spray
  - the knees chatter over ripples until the handle drops and the skier sinks
water sliding:
  - a reclining body shoots feet first down a wet chute
  - a rider swings up the walls through twisting bends
  - a person runs, dives and skids along on the belly
  - a fast descent ends in a splash and sudden slowing
  - the arms pull off from a bar and the body accelerates away
watering plants:
  - an arm tilts a can and holds it as water showers down
  - a hose is waved gently to and fro over a bed
  - a person moves from pot to pot pouring a little each time
  - the wrist tips further forward as a container empties
  - a slow sidestep carries an arc of droplets along a row
waxing back:
  - a spatula spreads a stripe across someone lying face down
  - a palm rubs a strip onto the shoulder blade and rips it off
  - the prone person's head and heels jerk up at each pull
  - one hand holds the skin beside the spine while the other yanks
  - a helper leans over and works in patches down towards the waist
waxing chest:
  - a strip is smoothed over the breastbone and torn away
  - a person lying face up jolts and curls forward
  - both hands fly to the chest as the knees kick up
  - a stick drags wax slowly across the front of the torso
  - a helper grips a corner, counts and whips the arm back
waxing eyebrows:
  - a tiny stick glides along the underside of a brow
  - one fingertip rubs a small strip above a closed eye
  - a short sharp flick pulls towards the nose and the face winces
  - a finger presses at once on the spot near the temple
  - tweezers pluck in quick little tugs over a reclining head
waxing legs:
  - a spatula smears a long stroke down the shin
  - a flat hand rubs briskly over a strip on the calf
  - a quick pull runs back towards the knee and the leg twitches
  - a seated person hesitates with fingers on the edge and then rips
  - pressing and tearing repeat rapidly along an outstretched limb
weaving basket:
  - the fingers pass a strand in front of and behind upright spokes
  - a basket is turned a little after every few weaves
  - one arm pulls a long reed through and out to the side
  - the fingertips push the rows down tight
  - two strands are twisted over each other around a rising rim
welding:
  - a steadied hand creeps along a seam as sparks spray out
  - the torch tip weaves in minute regular crescents
  - a sharp nod drops a visor before the body goes still
  - one hand dabs a rod while the other advances slowly
  - flickering bursts and rising fumes stop as the worker leans back
whistling:
  - the lips push forward into a small ring and hold
  - the cheeks flutter slightly as the head tilts with a tune
  - two fingers go into the mouth before a hard blow
  - the jaw and throat shift subtly between quick breaths
  - cupped hands press to the lips and the outer fingers flap
windsurfing:
  - a standing rider hangs back from a boom and skims over chop
  - an upright sail swings around as the feet step to the other side
  - the arms pump the rig to get a board planing
  - board and sail leap off a wave and rotate together
  - a person hauls a fallen sail up from the water hand over hand
wrapping present:
  - the hands pull paper up over a box and hold it taut
  - scissors glide in a straight line across an unrolled sheet
  - the fingers push in the sides and fold a flap upward
  - a piece of tape is tugged off and pressed down
  - a ribbon is passed around a parcel, crossed and pulled into a bow
wrestling:
  - two crouched opponents grip and shove while circling
  - one dives for the legs and drives the other to the mat
  - a body is hoisted, turned over and slammed down
  - entangled figures roll and strain on the ground
  - the lower wrestler bridges and twists to escape a pin
writing:
  - a pen makes tiny loops while the hand creeps sideways
  - the hand jumps back to begin a new line lower down
  - the fingers flex quickly with brief lifts between words
  - one palm holds a page as the other hand forms letter after letter
  - the tip pauses, returns to dot and cross and moves on
yawning:
  - the jaw stretches slowly wide open and stays there
  - the head tilts back while the eyes squeeze closed
  - a hand drifts up to cover a gaping mouth
  - the shoulders rise with a long breath and then slump
  - the mouth closes gradually and the eyelids blink heavily
yoga:
  - the body moves slowly into a pose and holds it still
  - the hips lift high from a plank into an inverted wedge
  - the arms sweep overhead before the torso folds to the legs
  - a person balances on one leg and brings the palms together
  - the spine arches and rounds in time with slow breaths
zumba:
  - a class follows a leader through bouncy side steps and hip swings
  - the hips circle and the chest shimmies while the arms fling outward
  - a group repeats quick dance steps to the right and then the left
  - dancers pivot with pumping hips and clap on the beat
  - energetic cha-cha steps switch to squats and arm waves in unison
