# Five descriptions of the movement in each class of UCF-101 (class names: Soomro, Zamir and Shah 2012).
# Model-written: a language model wrote these sentences, and no person has checked them against the videos.
ApplyEyeMakeup:
  - a small brush sweeps back and forth over one closed eyelid
  - a hand draws a slow fine line along the lashes
  - the wrist wiggles a wand upward as the eye blinks
  - one finger lifts the brow while the other hand dabs beneath it
  - the hand drops to reload and rises to the other eye
ApplyLipstick:
  - a hand glides a stick from the centre of the lip to each corner
  - the lips press together, roll and pop apart
  - short careful strokes trace the outline of a parted mouth
  - a fingertip dabs along the lower lip
  - the hand lowers and the head turns slightly with a pout
Archery:
  - an archer lifts the bow arm and pulls the string to the cheek
  - the drawing elbow travels backward level with the shoulder
  - a long steady aim ends in a tiny sudden release
  - the bow rocks forward while the front arm stays outstretched
  - one arm reaches over the shoulder and brings an arrow down to load
BabyCrawling:
  - a baby pads across the floor with opposite hand and knee advancing
  - the raised head wobbles above short uneven arm steps
  - a small body wriggles forward on its elbows
  - an infant speeds up, stops and rolls back to sit
  - one little arm reaches ahead while the knees shuffle after it
BalanceBeam:
  - a gymnast steps along a narrow line with arms sweeping gracefully
  - a backward handspring lands with one foot ahead of the other
  - the torso wavers and the arms circle to recover balance
  - a split leap is followed by a pivot on one toe
  - a short run along the beam ends in a flipping dismount
BandMarching:
  - rows of musicians advance in step with instruments held up
  - drummers' forearms beat quickly while their legs keep a steady pace
  - horns swing from side to side together above rolling steps
  - lines of players slide past each other into a new formation
  - a leader pumps a baton as the band marks time
BaseballPitch:
  - a pitcher raises the front knee high and balances briefly
  - a long stride forward pulls the arm through in an overhand whip
  - the trunk folds down as the rear leg swings up and around
  - the hands part and the throwing arm circles back behind the head
  - a slow windup explodes into a throw towards a crouching catcher
Basketball:
  - a player bends the knees and pushes the ball up towards the hoop
  - a small jump carries the release above the forehead
  - the shooting arm stays raised as the ball arcs away
  - a person dribbles a few steps, gathers and shoots
  - the shooter lands and jogs forward to collect the rebound
BasketballDunk:
  - a player drives through defenders and soars up to the rim
  - both hands ram the ball downward at the top of a leap
  - a lobbed pass is caught in flight and thrown down
  - the legs swing forward under the hoop before the player lets go
  - a fast break ends with a slam and everyone turns back upcourt
BenchPress:
  - a reclining lifter lowers a barbell to the chest and drives it up
  - both forearms stay vertical as the elbows fold and extend
  - the bar is lifted off its hooks and steadied above the shoulders
  - each press slows near the top while the feet stay planted
  - only the arms pump up and down above a body lying flat
Biking:
  - a cyclist travels forward with the legs turning in smooth circles
  - the thighs pump alternately beneath a torso bent over the handlebars
  - a rider stands on the pedals and rocks the frame from side to side
  - bicycle and body lean together into a gentle turn
  - the wheels spin steadily while the surroundings slide past
Billiards:
  - a player bends low and slides a cue back and forth
  - the rear forearm swings from the elbow in one crisp stroke
  - balls scatter, rebound from the cushions and roll to rest
  - a person straightens up and walks around the table
  - one ball stops dead as another rolls off into a pocket
BlowDryHair:
  - one hand waggles a dryer while hair flutters in the airflow
  - a brush rolls down a lock with the nozzle following closely
  - the fingers lift and shake the roots under moving air
  - the head tips over as a raised arm circles around it
  - a dryer swaps hands and strands stream out to the other side
BlowingCandles:
  - a person bends towards a cake and blows with rounded lips
  - the chest swells before the head thrusts forward
  - little flames lean over and go out as the face moves across
  - a child puffs again and again, edging nearer each time
  - the blower sits back while nearby hands break into applause
BodyWeightSquats:
  - a person lowers the hips as if sitting and stands again
  - empty hands swing forward for balance on every descent
  - both knees bend together while the heels stay down
  - the head travels down and up at a regular tempo
  - the torso tips slightly forward at the bottom and straightens on rising
Bowling:
  - a bowler walks forward and pushes the ball out into a swing
  - the arm rises high behind and sweeps down past the ankle
  - a sliding last step ends with one leg crossed behind
  - a ball travels down the lane and hooks into toppling pins
  - the hand finishes above the head while the body stays low
BoxingPunchingBag:
  - a boxer drives straight punches into a heavy swinging bag
  - the shoulders rotate alternately through bursts of hooks
  - the feet bounce and step around between combinations
  - a large bag shudders and sways away after every blow
  - the head bobs low before a fist digs in at body height
BoxingSpeedBag:
  - both fists circle rapidly at face height
  - a small hanging bag rattles back and forth in a blur
  - the elbows stay raised as the hands take turns striking
  - the weight rocks gently between the feet under a fast even rhythm
  - one hand taps twice before the other rolls in
BreastStroke:
  - a swimmer's head lifts as both arms scoop inward
  - the hands spear forward together and the face dips under
  - the knees fold and the feet whip outward and close
  - the body stretches and coasts before the next pull
  - the shoulders rise and sink rhythmically along a lane
BrushingTeeth:
  - a fist shuttles a toothbrush quickly from side to side
  - the forearm vibrates in front of an open mouth
  - short up and down strokes work across the front teeth
  - the head tilts as the elbow swings out to reach the back
  - the scrubbing pauses for a change of grip and starts again
CleanAndJerk:
  - a barbell is heaved to the shoulders as the lifter drops beneath it
  - the lifter rises from a squat with the elbows pointing forward
  - a short dip and drive throws the bar above the head
  - one foot shoots forward and one back under straightening arms
  - two explosive lifts are separated by a pause at the collarbones
CliffDiving:
  - a diver raises the arms and leaps from a great height
  - the body spins through several somersaults during a long fall
  - the rock face streaks upward behind a dropping figure
  - the legs straighten for a fast feet-first entry
  - a small shape arcs outward, plummets and disappears in a splash
CricketBowling:
  - a bowler accelerates through a run-up and bounds into the crease
  - a straight arm swings over the head in a full vertical circle
  - the front arm pulls down as the leading leg braces
  - the ball is sent down to bounce once before the batter
  - the body folds forward and runs off to one side after delivery
CricketShot:
  - a batter lifts the bat behind and strides towards the ball
  - the bat swings down straight and follows through high
  - the body rocks back and swivels into a horizontal pull
  - one knee drops as the bat sweeps low across
  - a small shuffle and a sharp stroke lead into a run
CuttingInKitchen:
  - a knife rises and falls quickly against a board
  - curled fingers creep backward ahead of each slice
  - the blade rocks on its tip to mince a pile
  - one hand turns a piece before the crosswise cuts begin
  - the knife scrapes sideways to gather the chopped bits
Diving:
  - a diver springs up from a board and rotates on the way down
  - the body snaps into a pike and unfolds above the water
  - the arms stretch overhead for a straight head-first entry
  - a few measured steps and a hop precede the takeoff
  - a still pose on a platform breaks into a fast twisting drop
Drumming:
  - a seated drummer's sticks bounce rapidly over a kit
  - one hand ticks steadily while the other strikes on the backbeat
  - the arms chase each other around the drums in a fill
  - the knees bounce on pedals as the head keeps time
  - both arms lift and crash down on swaying cymbals
Fencing:
  - two fencers shuffle forward and back along one line
  - the front leg shoots out in a lunge behind a straight arm
  - the blades flick in tiny parries and quick ripostes
  - both opponents bounce on bent knees and suddenly close the distance
  - a burst of attack stops at a touch and the pair walks back
FieldHockeyPenalty:
  - a player crouches over the ball and sweeps it forward with a stick
  - a long low stride drags the ball into a sudden flick
  - a goalkeeper lunges sideways with arm and leg outstretched
  - defenders burst from the goal as the ball is pushed out
  - the hips turn and the stick follows through low across the body
FloorGymnastics:
  - a gymnast runs diagonally and flies through linked handsprings and flips
  - dance steps and split leaps fill the gaps between tumbling passes
  - the body twists rapidly in the air and lands with a small hop
  - a performer spins on one foot and sinks to the floor
  - a pause in the corner gives way to an accelerating run
FrisbeeCatch:
  - a player sprints after a floating disc and reaches out to grab it
  - a thrower pivots on one foot and flicks the wrist
  - a disc curves gently through the air as runners converge
  - someone dives full length with one arm extended
  - a catcher slows, turns and sends the disc on with a backhand
FrontCrawl:
  - a face-down swimmer reaches forward with one arm after the other
  - a bent elbow lifts out of the water and swings ahead
  - the head rolls sideways for a breath every few strokes
  - straight legs flutter continuously and churn a trail
  - the body rotates about its length while sliding steadily forward
GolfSwing:
  - a golfer turns the shoulders and takes the club slowly up
  - the downswing flashes through the ball around a steady head
  - the weight shifts to the front leg as the chest turns to the target
  - the arms rise into a held finish behind the neck
  - a bent figure settles the feet and swings the club like a pendulum
Haircut:
  - scissors open and close along hair held between two fingers
  - a comb draws a section out from a still head
  - the hands comb, clamp, snip and release in a repeating cycle
  - a stylist shifts sideways around a seated person with elbows raised
  - cut ends drop as the blades travel across the bottom edge
HammerThrow:
  - a thrower winds a ball on a wire overhead with planted feet
  - three or four accelerating turns carry the body across the circle
  - both straight arms follow a wide tilted orbit
  - the hips sit back to counter the whirling weight
  - the hands sweep high and let go as the spin ends
Hammering:
  - a forearm lifts and brings a hammer down on the same spot
  - light starting taps grow into full hard blows
  - one hand pinches a nail and then moves clear
  - the wrist snaps at the bottom and the tool rebounds
  - a bent worker pounds in short series with pauses to reposition
HandstandPushups:
  - an inverted body sinks as the elbows bend and rises as they straighten
  - the head dips to the floor between planted hands
  - the heels slide up and down a wall
  - a person kicks up onto the hands and starts pressing
  - the legs stay overhead and waver through each slow push
HandstandWalking:
  - an upside-down person travels by stepping from hand to hand
  - the legs sway and bend overhead to keep balance
  - the shoulders rock sideways with each short palm step
  - a lunge and kick lift the body into a moving handstand
  - the hands hurry to catch up before the feet drop down
HeadMassage:
  - two hands rub briskly over a seated person's scalp
  - the fingers squeeze and release across the top of the head
  - the palms drum lightly on the crown in quick alternation
  - slow circles move from the temples to the back of the neck
  - a relaxed head rocks about under kneading hands
HighJump:
  - a jumper runs in on a curve with springy lengthening strides
  - one foot plants and the body shoots upward, turning its back
  - the head, hips and heels pass over the bar in order
  - the spine arches at the peak and the legs kick up
  - the athlete falls backward onto a mat and bounces to the feet
HorseRace:
  - a pack of horses gallops flat out in one direction
  - jockeys crouch above the saddles and pump their arms
  - one runner edges past the others as the rails flash by
  - many legs gather and stretch in a rapid rolling rhythm
  - the field bursts from the gates and bunches around a bend
HorseRiding:
  - a single rider bobs in the saddle as a horse trots along
  - the animal's head nods with each walking stride
  - an upright torso follows the rocking of a slow canter
  - the hands ease the reins aside and the horse turns
  - diagonal pairs of legs swing forward while the tail sways
HulaHoop:
  - a hoop orbits the waist as the hips rock rhythmically
  - both hands fling a ring into a spin and lift away
  - the knees pulse slightly while the feet stay apart
  - a person turns slowly inside a fast revolving hoop
  - the midsection gyrates in small circles under steady shoulders
IceDancing:
  - a couple glides in sweeping curves with matching leg extensions
  - two skaters whirl side by side while travelling across the ice
  - one partner lifts the other and rotates without losing speed
  - the pair switches smoothly from forward to backward in a close hold
  - joined bodies spin on the spot and open out with flowing arms
JavelinThrow:
  - a thrower accelerates with one hand held high by the ear
  - the arm draws straight back as the legs cross over sideways
  - a hard plant catapults the chest and arm forward
  - the spear climbs away on a long shallow arc
  - the athlete pitches ahead and recovers with a skipping step
JugglingBalls:
  - the hands toss and catch in a quick unbroken alternation
  - several balls loop up past the face and fall to opposite sides
  - bent elbows stay near the ribs while the wrists circle
  - the pattern widens, tightens and switches to straight columns
  - a juggler sways slightly to stay beneath the throws
JumpRope:
  - a person springs lightly on the toes in a fast constant rhythm
  - a rope arcs over the head and flicks under the feet
  - the forearms angle outward and rotate with each hop
  - a higher jump lets the rope pass twice
  - the feet alternate in a running step without travelling
JumpingJack:
  - the legs jump apart as the arms swing up overhead
  - the feet snap together while the hands drop to the thighs
  - the whole body opens and closes like a star
  - straight arms flap through wide sideways arcs on every bounce
  - a person hops on the spot with both sides mirroring each other
Kayaking:
  - a double-ended paddle windmills from one side to the other
  - a low seated figure rotates the shoulders with every stroke
  - a small boat plunges over a drop and bobs back up
  - a wide sweep of the blade swings the bow around
  - a paddler tips into the current and rolls upright again
Knitting:
  - one needle dips into a loop and slips it off the other
  - an index finger flicks yarn forward in a steady rhythm
  - both hands stay close together making small repeated pokes and pulls
  - the thumbs inch the fabric along between stitches
  - a hand lifts away to draw slack and settles back to work
LongJump:
  - a runner builds to full speed and leaps far off a board
  - the body hangs or strides through the air with arms wheeling
  - the legs swing forward together just before touching down
  - sand sprays as the hips skid in behind the heels
  - one flat flight ends with the athlete scrambling out of the pit
Lunges:
  - a person strides out and dips until the back knee nearly touches
  - the legs take turns stepping ahead and sinking
  - the trunk stays vertical as it lowers between split feet
  - the arms hang with weights while the body rises into the next step
  - a push from the front heel returns the feet side by side
MilitaryParade:
  - blocks of soldiers move forward as one rigid mass
  - straight legs kick up and strike down at the same instant
  - rows of arms swing across the chest in exact unison
  - all heads snap to one side while the stride continues
  - rank after rank passes at an unchanging tempo
Mixing:
  - a hand drives a whisk round and round inside a bowl
  - the forearm beats quickly while the other hand steadies the rim
  - a spoon scrapes down the side and folds the mixture over
  - spinning beaters are steered in slow circles through swirling batter
  - the stirring stops for an added ingredient and then speeds up
MoppingFloor:
  - a person slides a mop out and back with both hands
  - the mop head snakes sideways across the ground in broad curves
  - the feet retreat gradually as the arms keep swabbing
  - a bent figure presses down and scrubs one patch harder
  - the handle is raised, dunked and wrung before the strokes continue
Nunchucks:
  - a linked stick whirls in fast figures of eight
  - one end whips over the shoulder and is caught under the arm
  - the hands swap the weapon behind the back and around the waist
  - a flick of the wrist reverses the spin abruptly
  - rapid twirling halts in a braced stance
ParallelBars:
  - a gymnast swings between two rails on straight supporting arms
  - the joined legs sweep up into a handstand and hold
  - the hands shift to turn the inverted body around
  - the body drops below the bars and swoops back above them
  - a big swing releases into a somersault off to the side
PizzaTossing:
  - both hands fling a spinning disc of dough upward
  - the fists catch and stretch a floppy round as it falls
  - the wrists cross and unwind sharply to start the spin
  - dough is slapped quickly from one palm to the other
  - a performer rolls a whirling sheet across the shoulders
PlayingCello:
  - the bow arm glides out and in at waist level
  - the left fingers shake with vibrato on a near-vertical neck
  - a seated musician leans from side to side with each long note
  - one hand slides far down the strings and climbs back
  - the bow tilts and reverses quickly in a lively passage
PlayingDaf:
  - both hands hold up a large frame drum and bounce it
  - one hand slaps the centre while the other's fingers flick the rim
  - the drum is jerked upward and shaken in rhythm
  - a wide disc tilts back and forth in front of the face
  - the player's head and shoulders sway as the strikes quicken
PlayingDhol:
  - two sticks beat opposite ends of a drum slung at the waist
  - one arm swings heavy strokes while the other wrist flicks fast
  - a standing drummer bounces at the knees with the rhythm
  - both forearms strike inward from the sides in a galloping pattern
  - the torso and barrel swing round together during a roll
PlayingFlute:
  - both hands stay raised to one side as the fingers rise and fall
  - a level instrument sways gently with the player's head
  - the lips part for a breath and settle against the mouthpiece
  - quick finger trills flicker beside a nearly still face
  - the upper body dips and lifts to shape each phrase
PlayingGuitar:
  - the right hand strums in a regular down and up motion
  - the left hand jumps along the neck from chord to chord
  - individual fingers pluck in a rolling pattern over the sound hole
  - a seated guitarist bobs the head and looks towards the frets
  - one wrist oscillates at the waist while the far fingers press and release
PlayingPiano:
  - both hands travel left and right with fingers striking downward
  - the forearms bounce lightly on repeated chords
  - a pianist's torso tilts towards the high or low keys
  - the thumb tucks under as a run flows along the keyboard
  - the hands float up at the end of a phrase and drop again
PlayingSitar:
  - the left hand slides up and down a long slanting neck
  - a finger pulls a string far sideways to bend the note
  - the right hand plucks in quick small strokes from an anchored thumb
  - a cross-legged player wags the head with the melody
  - slow glides build into rapid darting runs along the frets
PlayingTabla:
  - the fingers of one hand patter very fast on a small drum
  - the heel of the other hand presses and slides across a larger one
  - both wrists stay low as the fingertips flick down separately
  - a seated player tosses the head on accented strokes
  - a blur of tapping ends with one hand springing upward
PlayingViolin:
  - the right arm pushes and pulls a bow across the shoulder line
  - the left fingers drop quickly while the wrist shakes
  - the bow tip rises and dips through long smooth strokes
  - a violinist sways from the waist with the chin held down
  - brisk little strokes bounce from the wrist and forearm
PoleVault:
  - a vaulter charges forward with high knees carrying a pole
  - the tip drops into a box and the pole bows deeply
  - the hips swing above the head as the pole recoils
  - the body twists face down and curls over the crossbar
  - the arms fly up before a long drop onto the cushions
PommelHorse:
  - joined straight legs sweep in level circles around the supporting arms
  - each hand lifts in turn to let the hips pass
  - the legs scissor high from one side to the other
  - a circling gymnast travels hand by hand along the apparatus
  - the swing rises through a handstand and turns off to a landing
PullUps:
  - the arms bend to hoist a hanging body up to a bar
  - the chin clears the hands and the body sinks to full stretch
  - crossed ankles swing slightly with each vertical repetition
  - the shoulders rise and fall beneath a fixed overhead grip
  - the upward pulls grow slower until the person drops off
Punch:
  - a boxer snaps a fist at an opponent and pulls it back
  - two fighters close in and exchange rapid hooks
  - the rear shoulder turns through behind a straight blow
  - one head slips aside or rocks back as a punch arrives
  - the pair shuffles around with guards up between flurries
PushUps:
  - a face-down body dips and rises as one rigid plank
  - the elbows flare as the chest nears the ground
  - the arms straighten to lift the shoulders while the toes stay put
  - the head and back move up and down in a steady count
  - a brief hold at the top precedes each controlled drop
Rafting:
  - an inflatable boat bucks and plunges through churning water
  - several seated people dig their paddles in together
  - the crew is thrown about as a wave breaks over the bow
  - a raft spins slowly while the current sweeps it downstream
  - paddlers duck inward at a drop and then lift their arms
RockClimbingIndoor:
  - a climber moves one limb at a time up a wall of holds
  - the legs push up as an arm stretches for the next grip
  - the hips twist inward and one foot swings out for balance
  - a hanging figure pauses, looks up and makes a quick grab
  - the body zigzags slowly higher with knees splayed
RopeClimbing:
  - a person goes up a hanging rope with alternating overhead grabs
  - the feet pinch the rope and the body stands up on them
  - the knees draw to the chest between long reaches
  - the trunk twists and sways as the arms pull in turn
  - a climber slides back down in short controlled drops
Rowing:
  - a crew slides forward and drives back in perfect time
  - long oars dip, sweep and lift together on both sides
  - the legs push first, then the back swings and the arms pull
  - a slim boat surges ahead with each stroke
  - a slow recovery alternates with a quick powerful draw
SalsaSpin:
  - a dancer whirls several times under a partner's raised hand
  - the head whips around to face front on every turn
  - a rocking preparation step winds the body up for a spin
  - the feet stay tight together as the torso rotates quickly
  - a turn stops crisply and flows back into swaying basic steps
ShavingBeard:
  - a hand drags a razor down the side of the face
  - the head tips back for upward strokes along the throat
  - tiny scrapes work over a stretched upper lip
  - the razor drops away for a rinse and returns to the jaw
  - the free fingers pull the cheek tight and feel for stubble
Shotput:
  - a thrower bends low on one leg with a ball under the jaw
  - a backward kick shoots the body across the ring
  - the hips and chest unwind before the arm thrusts upward
  - a compact rotation finishes with a push from the neck
  - the athlete hops around on one foot to stay in the circle
SkateBoarding:
  - a person rolls along side-on with the knees softly bent
  - the back leg swings to push off the ground several times
  - the tail snaps down and rider and board jump together
  - the board spins beneath lifted feet and is stamped flat
  - the arms swing out as the rider lands low and coasts away
Skiing:
  - a figure sweeps downhill in linked left and right curves
  - parallel legs tilt from edge to edge under a level upper body
  - snow fans out as the skis bite at each turn
  - the hands reach ahead to plant poles alternately
  - a skier crouches and speeds straight down the slope
Skijet:
  - a rider speeds across the water astride a bouncing craft
  - the machine banks sharply and flings spray outward
  - the hull skips from wave to wave with the nose lifting
  - a person rises off the seat and leans with the handlebars
  - a foaming wake curves out behind a fast circling ride
SkyDiving:
  - a spread-eagled body hangs in rushing air with sleeves flapping
  - a joined pair rolls out of a doorway into free fall
  - the horizon wheels as a faller turns flat on the belly
  - the hands wave and gesture against a strong buffeting wind
  - an opening parachute snatches the figure up and away
SoccerJuggling:
  - a ball pops up and down off one foot and then the other
  - the knees lift by turns to keep a ball in the air
  - a player makes small adjusting hops between soft kicks
  - the ball is cushioned on the instep and flicked up again
  - the head stays bowed and the arms hover as the touches repeat
SoccerPenalty:
  - a lone player runs up and strikes a stationary ball
  - the keeper sways on the line and flings the body to one side
  - a stuttering approach ends in a quick swing of the leg
  - the ball streaks to a corner as waiting players rush in
  - the kicker backs away, stands still and then accelerates
StillRings:
  - a hanging gymnast swings through a full circle into a handstand
  - the arms spread slowly sideways and hold the body motionless
  - straight legs lift to horizontal while the hands tremble
  - the body rolls over between two grips and presses upward
  - giant swings speed up before a release into somersaults
SumoWrestling:
  - two heavy wrestlers spring from a crouch and collide
  - locked bodies shove with short wide sliding steps
  - open hands thrust rapidly at an opponent's chest
  - one fighter twists and the other topples out of the ring
  - a leg rises high to the side and stamps down
Surfing:
  - a crouching rider slides along the face of a curling wave
  - the board climbs to the lip and cuts sharply back down
  - the arms paddle hard before the body springs to its feet
  - a surfer ducks low as water pitches over behind
  - the hips and outstretched arms steer through swooping turns
Swing:
  - a child on a seat travels to and fro like a pendulum
  - the torso leans back as the feet kick skyward
  - the knees tuck under during each backward sweep
  - a figure looms closer and recedes in a regular rhythm
  - the arcs grow higher while the hands stay fixed on the chains
TableTennisShot:
  - a forearm snaps up and across in a short brushing stroke
  - a crouched player makes quick side hops between hits
  - the wrist flicks a backhand out from in front of the stomach
  - the waist twists and returns in a fast repeating rally
  - a small toss is followed by a sharp slicing serve
TaiChi:
  - a person shifts slowly between low stances with circling arms
  - one palm pushes ahead as the other sinks past the knee
  - a leg lifts unhurriedly and extends while the body stays balanced
  - the hands turn as though rolling a large ball
  - every limb moves together in one smooth unbroken flow
TennisSwing:
  - a player turns the shoulders and loops the racket back
  - the arm sweeps through at waist height and finishes across the body
  - small adjusting steps set up a long forward stroke
  - the knees bend under a toss and the racket whips overhead
  - the hips open through the hit before a shuffle back to ready
ThrowDiscus:
  - a thrower swings one arm back and forth to wind up
  - the body pivots low and wide with both arms spread
  - a running turn across the ring speeds into a second rotation
  - the trailing arm slings around at shoulder height and lets go
  - the legs reverse as the follow-through spins the athlete around
TrampolineJumping:
  - a person shoots upward and drops back onto a yielding bed
  - each deep rebound sends the body higher with the arms lifting
  - the knees tuck for a flip at the top of a bounce
  - jumpers go up and down out of phase with each other
  - a flat landing on the back springs straight up to standing
Typing:
  - the fingers of both hands peck rapidly at keys
  - the wrists hover in place while the fingertips dart up and down
  - a thumb taps between short runs of keystrokes
  - one little finger stretches sideways and comes back
  - irregular flurries of tapping stop briefly and start again
UnevenBars:
  - a gymnast circles a high bar with the body fully stretched
  - the hands let go and catch again after a flying release
  - the body swings across from the low bar to the high one
  - the hips fold and kick to rise into a handstand and pivot
  - accelerating loops end in a flipping flight to the mat
VolleyballSpiking:
  - a hitter takes quick steps and swings both arms back to jump
  - one arm cocks behind the head and whips down on the ball
  - the body arches in the air and snaps forward at the net
  - opposing blockers leap with their hands stretched high
  - a softly set ball suddenly shoots steeply to the floor
WalkingWithDog:
  - a person walks at an even pace with a dog pattering alongside
  - the leash arm stays bent while the other swings freely
  - an animal zigzags in front and pulls its owner along
  - both figures slow, wait and set off together
  - a tail wags above quick little steps next to long strides
WallPushups:
  - a standing person tilts towards a wall and pushes away
  - the elbows fold with the palms fixed at shoulder height
  - a straight slanted body pivots back and forth at the ankles
  - the face nears the wall slowly and retreats as the arms extend
  - the heels lift slightly during each shallow forward lean
WritingOnBoard:
  - a raised hand makes small quick strokes on an upright surface
  - a person edges sideways as a line of writing grows
  - the arm drops lower and returns to the left to continue
  - a writer turns round to speak and back to the board
  - one long underline follows a burst of short wrist movements
YoYo:
  - a wrist flicks downward and a spool drops and climbs back
  - the hand bobs gently in time with a returning toy
  - the fingers of both hands weave string while a spinning disc hops between
  - a small weight loops outward in circles around the forearm
  - a sharp tug snaps the toy up into the palm
