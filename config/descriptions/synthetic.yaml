# Five descriptions of the movement in each action of the demo footage.
# Model-written: a language model wrote these sentences from the generator's key poses.
approaching:
  - a person steps towards the camera and grows larger
  - the knees lift in turn as the figure comes closer
  - the outline expands steadily while the feet march
  - someone walks from far away into the foreground
  - the body swells in the frame without moving sideways
backing away:
  - a person steps away from the camera and shrinks
  - the knees lift in turn as the figure recedes
  - the outline contracts steadily while the feet march
  - someone retreats from the foreground into the distance
  - the body dwindles in the frame without moving sideways
bowing:
  - the torso folds forward at the hips and rises again
  - the head swings down to waist height over straight legs
  - a person bends low with the arms hanging
  - the back tips to level and returns upright
  - the upper body dips repeatedly while the feet stay put
bowing then jumping:
  - a person bends forward first and leaps afterwards
  - the torso folds and rises, then the feet leave the ground
  - a low bow is followed by a crouch and a spring
  - the head dips early on, and the whole body flies up later
  - the sequence opens with a bend and closes with a landing
cartwheeling:
  - the whole body turns over sideways through a full circle
  - spread arms and legs wheel around like spokes
  - a person passes through a handstand while travelling across
  - the head goes down as the feet swing overhead
  - hands and then feet touch the ground in one rolling turn
clapping:
  - both hands meet in front of the chest again and again
  - the forearms swing together and apart in a quick rhythm
  - a standing person strikes the palms together
  - the elbows open and close while the legs stay still
  - two arms move in mirror image at chest height
doing push ups:
  - a level body sinks to the floor and presses back up
  - the elbows bend and straighten under the shoulders
  - a person in a plank pivots up and down on the toes
  - the chest rises and falls close to the ground
  - a straight back is lifted by the arms over and over
falling over:
  - a standing person tips backwards and ends up lying down
  - the body swings from upright to flat on the ground
  - the arms fly forward as balance is lost
  - the head drops in an arc to the floor
  - someone topples and then lies motionless
getting up:
  - a person lying on the back rises to stand
  - the body swings from flat on the ground to upright
  - the arms reach forward as the torso leaves the floor
  - the head climbs in an arc to full height
  - someone starts out lying still and ends on both feet
jumping:
  - a person springs straight up and lands with bent knees
  - the whole body bounces off the ground several times
  - a crouch launches both feet into the air
  - the arms swing forward at each take-off
  - the figure rises and drops on the spot
jumping jacks:
  - arms and legs spread wide and snap together again
  - the hands sweep overhead as the feet hop apart
  - the body opens into a star and closes in rhythm
  - a person hops while flapping both straight arms
  - all four limbs move outwards and inwards together
jumping then bowing:
  - a person leaps first and bends forward afterwards
  - the feet leave the ground, then the torso folds and rises
  - a crouch and a spring are followed by a low bow
  - the whole body flies up early on, and the head dips later
  - the sequence opens with a take-off and closes with a bend
kicking:
  - one leg swings up to hip height and comes back
  - the torso leans away as a foot shoots forward
  - a person lashes out with a straight leg
  - the fists stay raised while the foot strikes repeatedly
  - the figure balances on one leg as the other lifts fast
lowering arms:
  - both arms sweep down from overhead to the sides
  - the hands descend in wide arcs past the shoulders
  - a person starts with raised hands and lets them sink
  - straight arms fall slowly while the body stays still
  - the limbs pass through level and come to rest by the hips
punching:
  - a fist shoots forward at shoulder height and pulls back
  - one arm straightens sharply from a guard
  - a person jabs again and again with planted feet
  - the torso leans into each quick strike
  - the elbow snaps open while the other hand guards the chin
raising arms:
  - both arms sweep up from the sides to overhead
  - the hands climb in wide arcs past the shoulders
  - a person starts with hanging hands and lifts them high
  - straight arms rise slowly while the body stays still
  - the limbs pass through level and come to rest above the head
running:
  - a person dashes across with long quick strides
  - bent arms pump while the knees drive high
  - the body leans forward and bounds over the ground
  - the heels kick up behind at a fast pace
  - the figure crosses the whole view in a moment
sitting down:
  - a standing person bends the knees and settles low
  - the hips sink until the thighs are level
  - the torso leans forward and then straightens on a seat
  - the head drops once and stays down
  - someone lowers the body and rests the hands on the lap
squatting:
  - the hips drop low and rise again several times
  - the knees bend deeply as the arms reach forward
  - a person sinks to the heels and stands back up
  - the body moves down and up with the feet planted
  - the legs fold and extend in a slow rhythm
standing up:
  - a seated person straightens the legs and rises
  - the hips lift until the body is upright
  - the torso leans forward and then extends to full height
  - the head goes up once and stays there
  - someone leaves a seat and lets the arms hang
throwing:
  - one arm draws back and whips forward over the head
  - the torso leans back and then pitches forward
  - a person winds up and hurls something overarm
  - the hand travels a wide arc and follows through downwards
  - weight shifts to the front leg in a single swing
walking left:
  - a person strolls towards the left side of the view
  - the legs alternate as the body drifts leftwards
  - the arms swing gently on the way from right to left
  - even steps carry an upright figure to the left
  - someone crosses leftwards at an easy pace
walking right:
  - a person strolls towards the right side of the view
  - the legs alternate as the body drifts rightwards
  - the arms swing gently on the way from left to right
  - even steps carry an upright figure to the right
  - someone crosses rightwards at an easy pace
waving:
  - one raised hand swings from side to side
  - the forearm rocks quickly above the shoulder
  - a standing person greets someone with one arm
  - the elbow flexes in rhythm beside the head
  - only a lifted hand moves while the body is still
