# Five descriptions of the movement in each class of HMDB-51 (class names: Kuehne et al. 2011).
# Model-written: a language model wrote these sentences, and no person has checked them against the videos.
brush_hair:
  - a hand draws a brush down through long hair again and again
  - the head leans to one side against each pull
  - an arm lifts to the top of the head and strokes downward
  - the other hand gathers the hair and sweeps it over a shoulder
  - short tugging strokes at the ends lengthen into smooth passes
cartwheel:
  - a person tips sideways onto the hands and rotates like a wheel
  - the spread legs fan over the top in a single arc
  - hand, hand, foot and foot touch down in an even rhythm
  - a skip and a reach lead into a sideways turn upside down
  - the torso rises with arms overhead as the second leg lands
catch:
  - the arms reach towards an incoming object and close around it
  - the hands give backward to absorb a flying ball
  - a goalkeeper springs sideways and clutches the ball to the chest
  - the head tracks something in flight as the feet adjust
  - one hand shoots up and snatches a thing from the air
chew:
  - the jaw moves up and down steadily behind closed lips
  - the chin grinds in small circles while the head stays still
  - one cheek bulges and shifts as food is worked around
  - the mouth munches for a while and pauses to swallow
  - the lips part and meet in a lazy repeating rhythm
clap:
  - the hands strike together several times in front of the body
  - both forearms swing inward and bounce apart at the same moment
  - slow separate claps quicken into a steady patter
  - one palm beats down on the other while the shoulders jiggle
  - a person lifts the hands, applauds briefly and lets them fall
climb:
  - the arms pull and the legs push to move up a steep surface
  - a hand gropes upward for a grip before a foot follows
  - one knee rises high and the body levers itself over it
  - a person scrambles higher in uneven bursts with pauses
  - the torso stays close to a wall as the limbs reach in turn
climb_stairs:
  - the knees lift alternately and the body rises one step at a time
  - a person moves diagonally upward with a regular bob
  - one hand slides along a rail as the legs keep stepping
  - the torso leans forward while the feet trot quickly up a flight
  - each leg straightens on a tread as the other swings past
dive:
  - a person launches from an edge and plunges head first
  - the arms swing forward and the body tips over in an arc
  - a figure falls through the air with growing speed
  - the knees bend and thrust before the legs trail up behind
  - a stretched body turns downward and vanishes into water
draw_sword:
  - one hand crosses to the hip and pulls a blade out in an arc
  - the other hand draws the scabbard back as the arm extends
  - a still figure unsheathes in one sudden sweep
  - a kneeling person rises while sliding a long blade free
  - the elbow lifts high and the weapon swings round to a guard
dribble:
  - a ball bounces repeatedly between the floor and a pumping hand
  - the wrist and forearm press down in a quick even beat
  - a low player switches the bounce from one side to the other
  - a person jogs forward while patting a ball along beside the hip
  - the feet stagger as the ball is threaded between the legs
drink:
  - an arm bends to bring a glass up to the mouth
  - the wrist tilts and the chin rises together
  - the hand holds still at the lips during a few swallows
  - the head comes level again as the cup is set down
  - a person takes a quick swig and lowers the bottle
eat:
  - a hand carries food to a mouth that opens to meet it
  - the head dips forward for a bite and draws back
  - a spoon travels up from a plate and down again
  - the fingers push in a morsel and the jaw starts working
  - a person tears off a mouthful and lowers the hand to chew
fall_floor:
  - the knees buckle and the body crumples to the ground
  - a person topples backward with the arms flung out
  - an upright figure drops suddenly and ends up lying flat
  - a stagger turns into a sideways collapse
  - the torso hits the floor, bounces slightly and goes still
fencing:
  - two opponents advance and retreat in quick crouched steps
  - a thin blade thrusts forward as the rear leg straightens
  - the wrist circles to deflect an attack and jabs back
  - the back arm flings down during a sudden long lunge
  - a fencer recovers backward with the point still extended
flic_flac:
  - a person springs backward onto the hands and snaps over to the feet
  - the arms swing overhead as the back arches in flight
  - both legs whip over together through a brief handstand
  - the hips sit back before an explosive rearward jump
  - backward handsprings follow one another quickly in a straight line
golf:
  - a stooped player draws a club back and swings it through a ball
  - the torso coils slowly and uncoils fast above planted feet
  - both arms trace a wide slanting circle around the body
  - the rear heel turns up as the club ends over the shoulder
  - the head stays down through the stroke and then lifts to watch
handstand:
  - a person plants both hands and kicks the legs up overhead
  - an inverted body straightens and holds with small wobbles
  - one leg swings up first and the other joins it
  - the hips rise slowly above the shoulders on locked arms
  - the feet come back down and the torso lifts upright
hit:
  - an arm raises an object and brings it down hard
  - a stick is swung sideways and stops abruptly on impact
  - the torso winds back and lurches into the blow
  - repeated strikes pound the same place with short rebounds
  - a target jolts away from one fast clubbing swing
hug:
  - two people open their arms and close the gap between them
  - the arms fold around a back and tighten
  - one head settles on the other's shoulder as both sway
  - a hand pats gently during a lingering embrace
  - the pair leans apart with hands sliding down the arms
jump:
  - the knees bend and the body springs off the ground
  - both arms swing upward as the feet leave together
  - a person leaps down from a height and lands in a crouch
  - a few steps lead into a bound over a gap
  - the body rises, hangs for an instant and drops
kick:
  - one leg lashes out at a target and pulls back
  - the knee lifts before the lower leg snaps straight
  - the hips swivel as a foot swings round in a fast arc
  - the upper body tips back to balance a forward thrust of the heel
  - a struck opponent reels away from an outstretched leg
kick_ball:
  - a player runs up and swings one foot through a ball
  - the leg draws back from the hip while the other plants
  - a ball shoots away as the kicking leg carries on upward
  - the arms spread wide and the body hops after contact
  - a short jab of the foot sends a ball rolling off
kiss:
  - two faces approach slowly until the lips touch
  - the heads angle and move softly against each other
  - one person stretches forward to press the lips on a cheek
  - a hand slides behind the neck as the couple leans in
  - the faces part a little, pause and meet again
laugh:
  - the mouth opens wide and the head bobs in quick pulses
  - the chest and shoulders jiggle with each burst of breath
  - a person throws the head back and rocks
  - the torso pitches forward, shaking, as a hand comes to the face
  - fits of trembling fade and break out again
pick:
  - a person bends down, grasps something and straightens up
  - one arm stretches towards the ground and returns with an object
  - the knees fold into a brief squat as the hand reaches
  - the fingers close on an item and lift it away
  - a walker stops, stoops quickly and moves on
pour:
  - the wrist rolls over to tip a container above a glass
  - a stream runs down while the hand holds steady
  - the elbow rises gradually as a bottle empties
  - one hand keeps a cup still as the other tilts towards it
  - a jug swings back upright and is put down
pullup:
  - a person hanging by the hands hauls the chest towards a bar
  - the elbows close and open as the whole body goes up and down
  - the head rises above the grip and pauses briefly
  - the feet stay off the ground through each slow lowering
  - the knees hitch upward as the arms strain to lift
punch:
  - a fist shoots straight out from the shoulder and recoils
  - the torso twists to throw a swinging hook
  - an arm cocks back and drives forward in an instant
  - left and right blows follow each other in quick succession
  - a person steps in with a strike and the other's head jerks
push:
  - both arms extend against something and move it away
  - the body leans forward while the legs drive in slow steps
  - a sudden shove sends another person stumbling backward
  - a walker keeps the hands ahead on a rolling load
  - the shoulders brace and an object starts to slide
pushup:
  - the arms lower a level body close to the ground and raise it
  - the back stays straight while the elbows pump
  - the chest drops between the hands and springs up again
  - a prone figure hinges up and down from the toes
  - the shoulders sink slowly and rise with visible effort
ride_bike:
  - the feet turn pedals as the body rolls along seated
  - one knee comes up while the other presses down
  - the handlebars swing slightly as a rider steers round a corner
  - a cyclist approaches, passes and recedes at a smooth speed
  - a person leans forward and pedals harder to pull away
ride_horse:
  - a mounted person bounces in time with a horse's stride
  - the rider's pelvis rocks while four legs cycle beneath
  - a galloping animal stretches its neck as the rider leans low
  - the arms draw back on the reins and the pace slackens
  - horse and rider sway along together at a walk
run:
  - the legs drive in long fast strides with both feet leaving the ground
  - bent arms pump hard beside a forward-leaning torso
  - a person dashes across the view with heels kicking up
  - the head and shoulders jolt with each rapid footfall
  - someone bursts from standing into a sprint
shake_hands:
  - one person reaches out and another takes the offered hand
  - two linked forearms bob briefly at waist height
  - both people lean in slightly as their grips meet
  - a firm single pump is held while the heads nod
  - the hands let go and drop back to the sides
shoot_ball:
  - a player lifts a ball above the head and launches it in an arc
  - the legs and shooting arm straighten in one upward motion
  - the wrist snaps over at the top of a jump
  - the guiding hand falls away as the other follows through
  - a quick crouch and rise send the ball towards a basket
shoot_bow:
  - one hand pulls a string back while the other pushes the bow out
  - the arms spread into a line and hold without moving
  - the fingers slip loose and the hand flies backward
  - a bow is raised smoothly from the hip to eye level
  - the shooter stays frozen after release and then lowers both arms
shoot_gun:
  - the arms raise a weapon and steady it on a target
  - the hands kick upward sharply with each shot
  - a shoulder jolts back from recoil and settles again
  - the torso swivels to track with the arms locked forward
  - a hand works the action quickly between moments of still aiming
sit:
  - a standing person bends the knees and lowers onto a seat
  - the hips move backward as the torso tips forward
  - a hand reaches behind for support during the descent
  - the body drops the last little way and leans back
  - someone turns around, sinks down and settles
situp:
  - a person lying on the back lifts the trunk up to the knees
  - the shoulders peel off the floor and sink back repeatedly
  - the head swings through an arc while the legs stay bent
  - crossed arms ride on the chest as the waist folds
  - a quick rise alternates with a slower roll down
smile:
  - the corners of the mouth spread outward and upward
  - the cheeks lift and the eyes narrow gradually
  - the lips part into a grin while the head barely moves
  - a still face softens with a slight tilt
  - a brief widening of the mouth holds and then fades
smoke:
  - a hand rises to the lips, lingers for a drag and drifts away
  - the chin lifts as a plume is breathed out
  - the wrist flicks lightly to knock off ash
  - the head bends towards a flame sheltered by the fingers
  - the cheeks pull inward before wisps curl up past the face
somersault:
  - a crouching person tips head first and rolls over on the ground
  - the rounded back carries the tucked legs over the top
  - the body flips once around its waist with knees drawn in
  - a forward dive collapses into a smooth roll
  - the feet swing down and momentum lifts the torso upright
stand:
  - a seated person leans forward and rises to full height
  - the knees and hips straighten together as the head moves up
  - the hands push off the thighs or armrests
  - someone gathers the legs underneath and gets up from the floor
  - the body lifts in one movement and steadies on its feet
swing_baseball:
  - a batter cocks the bat and sweeps it round at chest height
  - the front foot lifts and plants just before the hips fire
  - both arms whip across the body in a flat circle
  - the back knee turns inward as the shoulders spin
  - the bat ends behind the opposite shoulder and the body unwinds
sword:
  - two fighters swing blades at each other and block
  - a wide slash forces an opponent to jump back
  - crossed weapons press together and are shoved apart
  - an attacker drives forward with cuts from alternate sides
  - a duellist ducks, spins and thrusts in a fast exchange
sword_exercise:
  - a lone person steps and cuts through empty air
  - both hands lift a blade overhead and bring it down to a controlled stop
  - the wrist twirls a sword in circles beside the body
  - a practised sequence of turns and thrusts pauses in held stances
  - the same stroke is repeated with a slide forward and back
talk:
  - the lips and jaw move quickly in an irregular rhythm
  - the head gives small nods and tilts along with the words
  - the eyebrows rise as the mouth opens and closes
  - a hand gestures loosely during a stretch of speech
  - the mouth rests for a moment and then starts moving again
throw:
  - an arm pulls back and hurls something forward
  - the weight moves onto the front foot as the hand lets go
  - the elbow leads and the forearm whips past the head
  - an object is tossed away with a low swing of the arm
  - the trunk rotates and the empty hand carries on downward
turn:
  - the head swings round and the shoulders follow
  - a person pivots on the spot to face the other way
  - the feet take small steps as the body rotates
  - someone twists at the waist to look behind
  - a figure facing away comes round in one smooth half circle
walk:
  - the legs swing forward in turn at an unhurried pace
  - the arms sway gently opposite to each step
  - one foot always stays on the ground as the body moves ahead
  - the head rises and dips slightly with a regular stride
  - an upright person strolls across the view, rolling from heel to toe
wave:
  - a raised hand swings from side to side
  - the forearm wags from the elbow with the palm open
  - the fingers flap up and down in a small greeting
  - a whole arm sweeps in broad arcs above the head
  - a hand lifts, flutters briefly and drops again
